"""`curator.toml`, from the user's config folder and from the workspace."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from curator import system
from curator.errors import CuratorError
from curator.hosts import AGENTS, HOSTS

FILE_NAME = "curator.toml"
MAX_BYTES = 64 * 1024
MAX_LINE_LENGTH = 4000
MIN_PACKET_CHARS = 4000
CHECK_NAMES = (
    *("outdated", "conflict", "expired", "duplicate", "dead-ref", "noise"),
    *("secret", "unloaded", "decayed", "thin", "untrusted", "missing", "proposed", "untidy"),
)


class Settings(NamedTuple):
    exclude: tuple[str, ...] = ()
    disabled_checks: tuple[str, ...] = ()
    allow_folders: tuple[Path, ...] = ()
    limits: Mapping[str, int] = MappingProxyType({})
    """By the rest of the key, such as `openclaw.file_chars`."""
    transcripts: tuple[Path, ...] = ()
    novelty_gate: str = "advise"
    high_stakes: tuple[str, ...] = ()
    private_sessions: tuple[str, ...] = ()
    context_tokens: int = 0
    semantic_model: str = ""
    run_every_hours: int = 6
    auto_apply: tuple[str, ...] = ()
    judge: str = ""
    model: str = ""
    model_url: str = ""
    model_command: tuple[str, ...] = ()
    model_key_env: str = ""
    model_timeout: int = 600
    model_tokens: int = 0
    model_packet_chars: int = 0
    model_packets: int = 40
    send_code: bool = False


class Key(NamedTuple):
    parse: Callable[[object], object]
    """Raises ValueError with words that follow the key's name."""
    meaning: str
    user_only: bool = False
    """The agent can write the workspace's file, so that file may not widen what curator does."""


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
        raise ValueError(f"must be a list of non-empty strings, not {value!r}")
    return tuple(value)


def _checks(value: object) -> tuple[str, ...]:
    names = _strings(value)
    for name in names:
        if name not in CHECK_NAMES:
            raise ValueError(f"names {name!r}, which is not a check; {_hint(name, CHECK_NAMES)}")
    return names


def _folders(value: object) -> tuple[Path, ...]:
    names = _strings(value)
    for name in names:
        if not name.startswith(("/", "~/")) or "\0" in name:
            raise ValueError(f"must hold paths that start with / or ~/, not {name!r}")
    return tuple(Path(name).expanduser() for name in names)


def _positive(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(f"must be a whole number above 0, not {value!r}")
    return value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, not {value!r}")
    return value


def _gate_mode(value: object) -> str:
    if value not in ("advise", "block", "off"):
        raise ValueError(f'must be "advise", "block" or "off", not {value!r}')
    return str(value)


def _model(value: object) -> str:
    if isinstance(value, str) and "\0" not in value:
        if value.startswith(("/", "~/")):
            return str(Path(value).expanduser())
        if not value or (value.count("/") == 1 and value[0].isalnum()):
            return value
    raise ValueError(f"must be a hub name (OWNER/MODEL) or a folder that starts with / or ~/, not {value!r}")


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise ValueError(f"must be a string of one line, not {value!r}")
    return value


def _agent(value: object) -> str:
    if value not in ("", *AGENTS):
        raise ValueError(f"must be one of {', '.join(AGENTS)}, not {value!r}")
    return str(value)


def _command(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(word, str) for word in value) or value[:1] == [""]:
        raise ValueError(f"must be a list of strings that starts with a program, not {value!r}")
    return tuple(value)


def _packet_chars(value: object) -> int:
    if type(value) is not int or (value and value < MIN_PACKET_CHARS):
        raise ValueError(f"must be a whole number of at least {MIN_PACKET_CHARS:,}, not {value!r}")
    return value


def _variable(value: object) -> str:
    # The wrong value is likely to be the key itself, so it is not repeated.
    if not isinstance(value, str) or not value.isidentifier():
        raise ValueError("must be the name of an environment variable, not the key itself")
    return value


def model_address(value: object) -> str:
    from urllib.parse import urlsplit

    try:
        address = urlsplit(_text(value))
        has_host = address.hostname and address.port != 0 and "@" not in address.netloc
        if has_host and address.scheme in ("http", "https"):
            return str(value)
    except ValueError:
        pass
    raise ValueError("must be an address such as http://localhost:11434/v1, with no password in it")


def _tool_patterns(value: object) -> tuple[str, ...]:
    patterns = _strings(value)
    for pattern in patterns:
        tool, bracket, _ = pattern.partition("(")
        if len(tool.split()) != 1 or bool(bracket) != pattern.endswith(")"):
            raise ValueError(f'must hold patterns such as "deploy" or "*(git push)", not {pattern!r}')
    return patterns


# `name` fills the field of Settings with that name; `table.name` fills an item of the field `table`.
KEYS = {
    "exclude": Key(_strings, "Globs of files that are neither checked, even for credentials, nor evidence"),
    "disabled_checks": Key(_checks, "Checks to switch off. Credentials stay masked when `secret` is off"),
    "allow_folders": Key(
        _folders, "Folders outside the workspace that links and imports may lead to", user_only=True
    ),
    "transcripts": Key(_folders, "More transcripts, as files or folders", user_only=True),
    "novelty_gate": Key(
        _gate_mode, "When the agent writes a repeat to memory: `advise`, `block` or `off`", user_only=True
    ),
    "high_stakes": Key(
        _tool_patterns, "Tool calls that get recall before they run, as `TOOL` or `TOOL(TEXT)`"
    ),
    "private_sessions": Key(_strings, "Globs of chat sessions that only you can read", user_only=True),
    "context_tokens": Key(
        _positive, "The context window; unset, what the host reports, or 200,000", user_only=True
    ),
    "semantic_model": Key(
        _model, "An embedding model for search: a Hugging Face name, or a folder", user_only=True
    ),
    "judge": Key(
        _agent, "Your own agent's client. It wins over `model_url` and `model_command`", user_only=True
    ),
    "send_code": Key(_switch, "The judge also gets excerpts of code and commit messages", user_only=True),
    "model": Key(_text, "The model's name at the endpoint or command", user_only=True),
    "model_url": Key(model_address, "An OpenAI-compatible endpoint", user_only=True),
    "model_command": Key(
        _command, "A program and its arguments, used when there is no `model_url`", user_only=True
    ),
    "model_key_env": Key(_variable, "The environment variable that holds the API key", user_only=True),
    "model_timeout": Key(_positive, "Seconds to wait for one answer", user_only=True),
    "model_tokens": Key(_positive, "The longest reply from an endpoint, thinking included", user_only=True),
    "model_packet_chars": Key(
        _packet_chars, "A packet's size; unset, 72,000, or 12,000 for a local endpoint", user_only=True
    ),
    "model_packets": Key(_positive, "The most packets in one run", user_only=True),
    "run_every_hours": Key(_positive, "The time between scheduled runs", user_only=True),
    "auto_apply": Key(
        _checks, "Checks whose safe fixes of high confidence a run applies unasked", user_only=True
    ),
    **{
        f"limits.{host.name}.{limit}": Key(_positive, meaning)
        for host in HOSTS
        for limit, meaning in host.limits
    },
}


def user_settings_path() -> Path:
    return system.config_home() / FILE_NAME


def load_settings(root: Path) -> Settings:
    """Lists from the two files add up; otherwise the workspace's value wins."""
    fields: dict[str, Any] = {}
    _merge(fields, user_settings_path(), is_users=True)
    path = root / FILE_NAME
    target = Path(os.path.realpath(path))
    if target.is_relative_to(root) or any(
        target.is_relative_to(os.path.realpath(folder)) for folder in fields.get("allow_folders", ())
    ):
        _merge(fields, path, is_users=False)
    return Settings(**fields)


def save_user_setting(name: str, value: str | bool) -> Path:
    """Changes nothing else in the file, and returns its path."""
    import tomlkit

    path = user_settings_path()
    try:
        KEYS[name].parse(value)
    except ValueError as error:
        raise CuratorError(f"{name} {error}") from error
    is_set = name in _read(path)
    target = Path(os.path.realpath(path))
    try:
        system.make_folder(target.parent)
        old, mode = (target.read_bytes(), target.stat().st_mode) if target.exists() else (b"", 0o600)
        text = old.decode("utf-8-sig")
        if is_set:
            document = tomlkit.parse(text)
            document[name] = value
            text = document.as_string()
        else:
            # On top, where it can neither fall into a table nor part a comment from its line.
            text = tomlkit.dumps({name: value}).rstrip() + ("\r\n" if "\r\n" in text else "\n") + text
        encoding = "utf-8-sig" if old.startswith(BOM_UTF8) else "utf-8"
        system.replace_file(target, text.encode(encoding), mode)
    except OSError as error:
        raise CuratorError(f"{path} cannot be written: {error.strerror}") from error
    return path


def _merge(fields: dict[str, Any], path: Path, *, is_users: bool) -> None:
    for name, raw in _flatten(_read(path)):
        if name not in KEYS:
            raise CuratorError(f"{path}: {name!r} is not a setting; {_hint(name, tuple(KEYS))}")
        if KEYS[name].user_only and not is_users:
            raise CuratorError(f"{path}: {name} can be set only in {user_settings_path()}")
        try:
            value = KEYS[name].parse(raw)
        except ValueError as error:
            raise CuratorError(f"{path}: {name} {error}") from error
        field, _, item = name.partition(".")
        if item:
            fields.setdefault(field, {})[item] = value
        else:
            fields[field] = fields.get(field, ()) + value if isinstance(value, tuple) else value


def _read(path: Path) -> dict[str, object]:
    try:
        if not path.is_file():
            return {}
        import tomllib

        if path.stat().st_size > MAX_BYTES:
            raise CuratorError(f"{path} is larger than the limit of {MAX_BYTES >> 10} KiB")
        text = path.read_text("utf-8-sig")
        # tomllib's memory grows with the square of a dotted key's length.
        if max(map(len, text.split("\n"))) > MAX_LINE_LENGTH:
            raise CuratorError(f"{path} has a line over the limit of {MAX_LINE_LENGTH:,} characters")
        return tomllib.loads(text)
    except OSError as error:
        raise CuratorError(f"{path} cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise CuratorError(f"{path} is not valid TOML: {error}") from error


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        name = prefix + key
        if isinstance(value, dict) and any(known.startswith(f"{name}.") for known in KEYS):
            yield from _flatten(value, f"{name}.")
        else:
            yield name, value


def _hint(wrong: str, known: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    inside = [name for name in known if name.startswith(f"{wrong}.") or name.endswith(f".{wrong}")]
    close = inside or get_close_matches(wrong, known, n=1)
    return f"did you mean {' or '.join(close)}?" if close else f"choose from {', '.join(known)}"
