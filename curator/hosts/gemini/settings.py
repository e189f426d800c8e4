"""What Gemini CLI's settings call its instruction files."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from curator.hosts.common.json_values import Data, list_in, table_in, text_in
from curator.hosts.common.reach import Reach, is_present, peek

_DEFAULT_NAME = "GEMINI.md"
_STRING_OR_COMMENT = r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\n]*+|/\*.*?(?:\*/|\Z)'


def context_names(reach: Reach, home: Path) -> list[str]:
    """The setting adds to the default name, and does not replace it."""
    chosen: list[object] = []
    for _, text in _settings_files(reach, home):
        with suppress(ValueError):
            context = table_in(_parsed(text), "context") if "fileName" in text else {}
            if "fileName" in context:
                chosen = list_in(context, "fileName") or [text_in(context, "fileName")]
    names = (name.strip() for name in (*chosen, _DEFAULT_NAME) if isinstance(name, str))
    return [*dict.fromkeys(name for name in names if name and name.isprintable())]


def report_unreadable(reach: Reach, home: Path) -> None:
    for path, text in _settings_files(reach, home):
        try:
            _parsed(text)
        except ValueError:
            reach.report(
                path, "cannot be read as JSON, so any names in its `context.fileName` are not checked"
            )


def _settings_files(reach: Reach, home: Path) -> Iterator[tuple[Path, str]]:
    """The user's, then the project's, which overrides them."""
    if is_present(users := home / "settings.json"):
        yield users, peek(users)
    if is_present(projects := reach.root / ".gemini" / "settings.json") and projects != users:
        yield projects, peek(projects) if reach.holds(projects) else ""


def _parsed(text: str) -> Data:
    """As the host reads it: strict JSON once the comments are out. Hooks may import no JSON5 library."""
    try:
        try:
            settings = json.loads(text)
        except ValueError:
            settings = json.loads(re.sub(_STRING_OR_COMMENT, lambda found: found[1] or " ", text))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    return settings if isinstance(settings, dict) else {}
