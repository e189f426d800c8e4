"""OpenClaw gets a copy of the plugin: a path into a package that is removed would stop it from starting."""

from pathlib import Path

from curator.hosts.common.json_text import JsonText
from curator.hosts.common.settings_changes import Change, curator_command, read_settings
from curator.hosts.openclaw.layout import config_path, home

NEXT_STEP = "Restart the gateway to load the plugin."
_ID = "curator"
_FILES = ("package.json", "openclaw.plugin.json", "tools.json", "index.js")
_PATHS, _ALLOWED, _ENTRY = ("plugins", "load", "paths"), ("plugins", "allow"), ("plugins", "entries", _ID)

settings_path = config_path


def plan_install(workspace: Path | None) -> list[Change]:
    """OpenClaw names each agent's workspace itself, so none is pinned."""
    before = read_settings(config_path())
    settings = JsonText(before if before and before.strip() else "{}\n")
    if settings.get("plugins", "$include"):
        raise ValueError("its plugins are set in an included file")
    if str(_folder()) not in settings.items(*_PATHS):
        settings.append(_PATHS, str(_folder()))
    # An empty list allows every plugin, and ours alone in it would shut the others out.
    if (allowed := settings.items(*_ALLOWED)) and _ID not in allowed:
        settings.append(_ALLOWED, _ID)
    settings.put((*_ENTRY, "enabled"), True)
    settings.put((*_ENTRY, "hooks", "allowConversationAccess"), True)
    settings.put((*_ENTRY, "config", "command"), curator_command())
    shipped = Path(__file__).with_name("plugin")
    copies = [_copy(name, (shipped / name).read_text("utf-8")) for name in _FILES]
    return [*copies, Change(config_path(), before, settings.text)]


def plan_uninstall() -> list[Change]:
    copies = [_copy(name, None) for name in _FILES]
    before = read_settings(config_path())
    if not before or not before.strip():
        return copies
    settings = JsonText(before)
    settings.drop(*_ENTRY)
    if str(_folder()) in (paths := settings.items(*_PATHS)):
        settings.drop(*_PATHS, paths.index(str(_folder())))
    if _ID in (allowed := settings.items(*_ALLOWED)) and len(allowed) > 1:
        settings.drop(*_ALLOWED, allowed.index(_ID))
    return [Change(config_path(), before, settings.text), *copies]


def _folder() -> Path:
    return home() / "curator-plugin"


def _copy(name: str, text: str | None) -> Change:
    return Change(_folder() / name, read_settings(_folder() / name), text, is_ours=True)
