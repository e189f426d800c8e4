"""OpenClaw's profiles, and each agent's folders and limits."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from curator.hosts.common.json_values import Data, table_in, tables_in, text_in
from curator.hosts.common.profiles import HostAgent, Profile
from curator.hosts.common.reach import home_path, is_present, real
from curator.hosts.openclaw.config import agent_settings

FILE_CHARS = 20_000
TOTAL_CHARS = 60_000
_STATE = ".openclaw"
_CONFIG = "openclaw.json"


class Agent(NamedTuple):
    name: str
    workspace: Path
    folder: Path
    """Its `agentDir`."""
    file_chars: int
    total_chars: int


class State(NamedTuple):
    """A profile, with what only OpenClaw's parts need to know of its agents."""

    profile: Profile
    agents: list[Agent]
    default_limits: tuple[int, int]


def profiles() -> list[Profile]:
    return [state.profile for state in states()]


def active_profile() -> Profile:
    return _active_state().profile


def states() -> list[State]:
    """The active one first."""
    active = _active_state()
    try:
        names = sorted(name for name in os.listdir(_user_home()) if name.partition("-")[0] == _STATE)  # noqa: PTH208
    except OSError:
        names = []
    homes = {real(_user_home() / name): _profile_name(name) for name in names}
    others = (home for home in homes if home != active.profile.home and is_present(home / _CONFIG))
    return [active, *(_state(homes[home], home, home / _CONFIG, home / "workspace") for home in others)]


def _active_state() -> State:
    name = _variable("OPENCLAW_PROFILE")
    folder = f"{_STATE}-{name}" if name.lower() not in ("", "default") else _STATE
    usual, home = _user_home() / _STATE, _user_home() / folder
    if chosen := _variable("OPENCLAW_STATE_DIR"):
        home = _path(chosen)
    workspace = _variable("OPENCLAW_WORKSPACE_DIR") or home / "workspace"
    # Without its --profile flag, OpenClaw takes only the workspace from the profile.
    if not chosen and not is_present(home / _CONFIG) and is_present(usual / _CONFIG):
        home = usual
    config = _path(named) if (named := _variable("OPENCLAW_CONFIG_PATH")) else real(home) / _CONFIG
    is_profile = home.parent == _user_home() and home.name.partition("-")[0] == _STATE
    name = _profile_name(home.name) if is_profile else name or home.name
    return _state(name, real(home), config, Path(workspace), is_active=True)


def _state(name: str, home: Path, config: Path, workspace: Path, *, is_active: bool = False) -> State:
    try:
        settings, error = agent_settings(config), ""
    except ValueError as reason:
        settings, error = {}, str(reason)
    agents = _agents(settings, home, workspace)
    named = tuple(HostAgent(agent.name, agent.workspace) for agent in agents)
    profile = Profile(name, home, config, named, is_active, error)
    return State(profile, agents, _limits(table_in(settings, "defaults")))


def _agents(settings: Data, home: Path, usual_workspace: Path) -> list[Agent]:
    defaults = table_in(settings, "defaults")
    entries = {_agent_id(text_in(entry, "id")): entry for entry in tables_in(settings, "list")} or {
        "main": {}
    }
    heir = _heir(settings, entries)
    shared = _configured_path(defaults, "workspace")

    def agent(name: str, entry: Data) -> Agent:
        if name == heir:
            inherited = shared or usual_workspace
        else:
            inherited = shared / name if shared else home / f"workspace-{name}"
        workspace = _configured_path(entry, "workspace") or inherited
        folder = _configured_path(entry, "agentDir") or home / "agents" / name / "agent"
        return Agent(name, real(workspace), folder, *_limits({**defaults, **entry}))

    system_agent = text_in(settings, "system_agent")
    first = _agent_id(system_agent) if system_agent else heir or "main"
    return [agent(name, entries[name]) for name in sorted(entries, key=lambda name: name != first)]


def _heir(settings: Data, entries: dict[str, Data]) -> str | None:
    """The agent that inherits the usual workspace: the only one, the marked one, or an old list's first."""
    names = list(entries)
    if len(names) > 1 and settings.get("is_explicit"):
        return None
    if marked := [name for name in names if entries[name].get("default") is True]:
        return marked[0]
    return names[0] if len(names) == 1 or settings.get("is_legacy") else None


def _limits(settings: Data) -> tuple[int, int]:
    def count(key: str, default: int) -> int:
        value = settings.get(key)
        return int(value) if isinstance(value, int | float) and 1 < value < float("inf") else default

    return count("bootstrapMaxChars", FILE_CHARS), count("bootstrapTotalMaxChars", TOTAL_CHARS)


def _configured_path(settings: Data, key: str) -> Path | None:
    text = text_in(settings, key).strip()
    if "${" in text:
        text = re.sub(r"\$\{([A-Z_][A-Z0-9_]*)\}", lambda name: _variable(name[1]) or name[0], text)
    return _path(text) if text and text.isprintable() else None


def _agent_id(name: str) -> str:
    safe = "".join(letter if letter.isalnum() or letter in "_-" else "-" for letter in name.strip().lower())
    return safe.strip("-") or "main"


def _profile_name(folder: str) -> str:
    return folder.partition("-")[2] or "default"


def _user_home() -> Path:
    return home_path(_variable("OPENCLAW_HOME") or "~")


def _path(text: str) -> Path:
    """To OpenClaw, `~` is OPENCLAW_HOME."""
    return _user_home() / text[2:] if text == "~" or text.startswith("~/") else Path(text)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
