"""Which judge the owner has, and has chosen. A scan imports this, so each route is loaded only on demand."""

import os
import shutil
from pathlib import Path

from curator.errors import CuratorError
from curator.hosts import AGENTS
from curator.hosts.common.judges.judge import LARGE_PACKET_CHARS, Judge
from curator.settings import Settings, model_address, save_user_setting, user_settings_path

CODE_OFFER = "The judge gets no code. To allow excerpts of it: curator verify --code --remember"
# Where package managers put programs, which cron's PATH lacks.
_PACKAGE_FOLDERS = (".npm-global/bin", ".local/share/pnpm")


def choose_judge(
    settings: Settings, agent: str | None = None, model_url: str | None = None, model: str | None = None
) -> Judge | None:
    """None until the owner has chosen one. The arguments win over the settings."""
    if agent and model_url:
        raise CuratorError("--with and --model-url each name a judge; give only one")
    if not model_url and (agent := agent or settings.judge):
        return _agent(settings, agent, model or "")
    name = model or settings.model
    if url := model_url or settings.model_url:
        return _endpoint(settings, url, name)
    if words := settings.model_command:
        from curator.hosts.common.judges.command import Command

        size = settings.model_packet_chars or LARGE_PACKET_CHARS
        return Command(words, name or Path(words[0]).name, settings.model_timeout, size)
    if model:
        raise CuratorError(f"--model needs --with or --model-url, or a judge in {user_settings_path()}")
    return None


def installed_agents() -> list[str]:
    return [name for name in AGENTS if _program(name)]


def remember_agent(name: str) -> Path:
    """Returns the settings file."""
    return save_user_setting("judge", name)


def remember_code(is_allowed: bool) -> Path:
    """Returns the settings file."""
    return save_user_setting("send_code", is_allowed)


def _program(name: str) -> str | None:
    # A relative folder on PATH could let a workspace supply the program.
    folders = [folder for folder in os.get_exec_path() if folder.startswith("/")]
    usual = (".local/bin", *AGENTS[name].program_folders, *_PACKAGE_FOLDERS)
    folders += [str(Path.home() / folder) for folder in usual]
    return shutil.which(name, path=os.pathsep.join(folders))


def _agent(settings: Settings, name: str, model: str) -> Judge:
    if name not in AGENTS:
        raise CuratorError(f"{name!r} is not an agent that can judge; choose from {', '.join(AGENTS)}")
    program = _program(name)
    if not program:
        others = ", ".join(installed_agents())
        found = f"installed here: {others}" if others else f"nor is any other of {', '.join(AGENTS)}"
        raise CuratorError(f"{name} is not installed, or not on PATH; {found}")
    size = settings.model_packet_chars or LARGE_PACKET_CHARS
    judge: Judge = AGENTS[name].load("judge").JUDGE(name, Path(program), model, settings.model_timeout, size)
    return judge


def _endpoint(settings: Settings, url: str, name: str) -> Judge:
    from curator.hosts.common.judges.endpoint import Endpoint

    try:
        model_address(url)
    except ValueError as error:
        raise CuratorError(f"--model-url {error}") from error
    if not name:
        raise CuratorError(f"name the model with --model, or as model in {user_settings_path()}")
    # The key belongs to the address in the settings, and is not shown to another one.
    variable = settings.model_key_env if settings.model_url in ("", url) else ""
    key = os.environ.get(variable, "").strip() if variable else ""
    if not (key.isascii() and key.isprintable()):
        raise CuratorError(f"${variable} holds characters that no API key has")
    return Endpoint(
        url, name, settings.model_timeout, settings.model_tokens, settings.model_packet_chars, key
    )
