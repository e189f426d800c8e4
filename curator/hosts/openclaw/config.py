"""Read openclaw.json as OpenClaw does: JSON5, with its `$include` files merged in."""

import json
import os
import zlib
from contextlib import suppress
from functools import reduce
from pathlib import Path

from curator import system
from curator.hosts.common.json_values import Data, list_in, table_in, tables_in
from curator.hosts.common.reach import is_folder, is_present, real
from curator.text.decoding import UnreadableError, decode, read_bytes

INCLUDE = "$include"
_INCLUDE_DEPTH = 10
_AGENT_KEYS = ("id", "default", "workspace", "agentDir", "bootstrapMaxChars", "bootstrapTotalMaxChars")


class ConfigReader:
    """`read` raises ValueError, with a clause that quotes nothing from the file."""

    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}
        self.needed_json5 = False

    def read(self, path: Path) -> Data:
        try:
            config = self._file(path, ()) if is_present(path) else {}
        except RecursionError as error:
            raise ValueError("it is nested too deeply") from error
        if not isinstance(config, dict):
            raise ValueError("it does not hold an object")
        return config

    def _file(self, path: Path, above: tuple[Path, ...]) -> object:
        subject = f"it includes {path.name}, which" if above else "it"
        if path in above or len(above) > _INCLUDE_DEPTH:
            raise ValueError(f"{subject} closes a loop of includes, or lies too deep")
        self.stamps[str(path)] = system.file_stamp(path)
        try:
            value = self._parse(decode(read_bytes(path)).text)
        except (UnreadableError, ValueError) as error:
            raise ValueError(f"{subject} {error}") from error
        return self._expanded(value, (*above, path))

    def _parse(self, text: str) -> object:
        with suppress(ValueError):
            return json.loads(text.strip() or "{}")
        self.needed_json5 = True
        # Its library takes longer to import than Python takes to start.
        from curator.hosts.common.json_text import read_json5

        return read_json5(text)

    def _expanded(self, value: object, files: tuple[Path, ...]) -> object:
        if isinstance(value, list):
            return [self._expanded(item, files) for item in value]
        if not isinstance(value, dict):
            return value
        own = {key: self._expanded(item, files) for key, item in value.items() if key != INCLUDE}
        if INCLUDE not in value:
            return own
        names = list_in(value, INCLUDE) if isinstance(value[INCLUDE], list) else [value[INCLUDE]]
        if not all(isinstance(name, str) for name in names):
            raise ValueError(f"an {INCLUDE} in it is not a file's name")
        parts = [self._file(included_path(files[-1], str(name)), files) for name in names]
        return reduce(_merged, [*parts, own] if own or not parts else parts)


def included_path(config: Path, name: str) -> Path:
    return Path(os.path.normpath(config.parent / name))


def _merged(earlier: object, later: object) -> object:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merged(earlier.get(key), value) for key, value in later.items()}
    return [*earlier, *later] if isinstance(earlier, list) and isinstance(later, list) else later


def agent_settings(path: Path) -> Data:
    """What `agents` says of folders and limits, with the agents as a `list`. Raises ValueError."""
    saved = system.cache_home() / f"openclaw-agents-1-{zlib.crc32(os.fsencode(real(path))):08x}.json"
    with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
        stamps, settings = json.loads(saved.read_bytes())
        if str(path) in stamps and all(system.file_stamp(name) == stamp for name, stamp in stamps.items()):
            return dict(settings)
    reader = ConfigReader()
    settings = _of_agents(table_in(reader.read(path), "agents"))
    # The hooks have no time for JSON5. Looking around before the first scan leaves nothing behind.
    if reader.needed_json5 and is_folder(saved.parent):
        system.save_in_cache(saved, json.dumps([reader.stamps, settings]).encode())
    return settings


def _of_agents(agents: Data) -> Data:
    """Only these keys, so that no credential is copied to the cache."""
    entries, defaults = table_in(agents, "entries"), table_in(agents, "defaults")
    listed = [{**table_in(entries, name), "id": name} for name in entries] or tables_in(agents, "list")
    return {
        "defaults": {key: defaults[key] for key in _AGENT_KEYS if key in defaults},
        "list": [{key: entry[key] for key in _AGENT_KEYS if key in entry} for entry in listed],
        "is_explicit": agents.get("ownership") == "explicit",
        "is_legacy": not entries,
        "system_agent": table_in(defaults, "systemAgent").get("agentId"),
    }
