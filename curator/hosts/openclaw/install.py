"""OpenClaw gets a copy of the plugin: a path into a package that is removed would stop it from starting."""

from pathlib import Path

from curator.hosts.common.json_text import JsonText
from curator.hosts.common.json_values import list_in, table_in, text_in
from curator.hosts.common.profiles import Profile
from curator.hosts.common.settings_changes import Change, curator_command, read_settings
from curator.hosts.openclaw.config import INCLUDE, ConfigReader, included_path
from curator.hosts.openclaw.profiles import active_profile

NEXT_STEP = "Restart the gateway to load the plugin."
_ID = "curator"
_FILES = ("package.json", "openclaw.plugin.json", "tools.json", "index.js")


def settings_path() -> Path:
    return active_profile().settings


def plan_install(workspace: Path | None, profile: Profile | None = None) -> list[Change]:
    """OpenClaw names each agent's workspace itself, so none is pinned."""
    profile = profile or active_profile()
    allowed, (path, plugins) = _allowed(profile), _plugins_place(profile)
    before, folder = read_settings(path), str(_folder(profile))
    settings = JsonText(before if before and before.strip() else "{}\n")
    if folder not in settings.items(*plugins, "load", "paths"):
        settings.append((*plugins, "load", "paths"), folder)
    # An empty list allows every plugin, and ours alone in it would shut the others out.
    if allowed and _ID not in allowed:
        settings.append((*plugins, "allow"), _ID)
    entry = (*plugins, "entries", _ID)
    settings.put((*entry, "enabled"), True)
    settings.put((*entry, "hooks", "allowConversationAccess"), True)
    settings.put((*entry, "config", "command"), curator_command())
    shipped = Path(__file__).with_name("plugin")
    copies = [_copy(profile, name, (shipped / name).read_text("utf-8")) for name in _FILES]
    return [*copies, Change(path, before, settings.text)]


def plan_uninstall(profile: Profile | None = None) -> list[Change]:
    profile = profile or active_profile()
    copies = [_copy(profile, name, None) for name in _FILES]
    allowed, (path, plugins) = _allowed(profile), _plugins_place(profile)
    before, folder = read_settings(path), str(_folder(profile))
    if not before or not before.strip():
        return copies
    settings = JsonText(before)
    settings.drop(*plugins, "entries", _ID)
    if folder in (paths := settings.items(*plugins, "load", "paths")):
        settings.drop(*plugins, "load", "paths", paths.index(folder))
    if _ID in (listed := settings.items(*plugins, "allow")) and len(allowed) > 1:
        settings.drop(*plugins, "allow", listed.index(_ID))
    return [Change(path, before, settings.text), *copies]


def _allowed(profile: Profile) -> list[object]:
    """With what included files allow, since OpenClaw joins their lists."""
    return list_in(table_in(ConfigReader().read(profile.settings), "plugins"), "allow")


def _plugins_place(profile: Profile) -> tuple[Path, tuple[str, ...]]:
    """The file and the keys. OpenClaw stops writing to an included section once it has keys beside it."""
    text = (read_settings(profile.settings) or "").strip()
    plugins = JsonText(text).get("plugins") if text else None
    if isinstance(plugins, dict) and len(plugins) == 1 and (name := text_in(plugins, INCLUDE)):
        return included_path(profile.settings, name), ()
    return profile.settings, ("plugins",)


def _folder(profile: Profile) -> Path:
    return profile.home / "curator-plugin"


def _copy(profile: Profile, name: str, text: str | None) -> Change:
    path = _folder(profile) / name
    return Change(path, read_settings(path), text, is_ours=True)
