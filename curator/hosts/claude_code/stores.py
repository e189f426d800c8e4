"""The folder in which Claude Code keeps a project's memory and sessions."""

import os
import re
from pathlib import Path

from curator.hosts.claude_code.settings import home

LONGEST_SLUG = 200
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def stores() -> Path:
    return home() / "projects"


def store_of(project: Path) -> Path:
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    is_named = os.environ.get("CLAUDE_CONFIG_DIR") and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)
    return stores() / (name if is_named else slug(project))


def slug(project: Path) -> str:
    """A long one is cut, and ends with JavaScript's customary string hash in base 36."""
    units = memoryview(str(project).encode("utf-16", "surrogatepass")).cast("H")[1:]
    plain = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(plain) <= LONGEST_SLUG:
        return plain
    number = 0
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, len(_DIGITS))
        digits = _DIGITS[digit] + digits
    return f"{plain[:LONGEST_SLUG]}-{digits or 0}"
