"""The journal's bytes as lines and records, however an editor has saved them."""

import json
from typing import Any

FORMAT = 1
# How a line begins. Its type can be read from there, so a hook parses only the few that it needs.
OPENING = b'{"v": %d, "type": "' % FORMAT

Record = dict[str, Any]

_MARKS_AND_SPACES = b"\xef\xbb\xbf\xff\xfe \t"


def split_lines(data: bytes) -> tuple[list[bytes], int]:
    """The lines that are not blank, and how many bytes of the last have no line end yet."""
    raw = data.replace(b"\r", b"\n").split(b"\n")
    # Records are ASCII, so without NULs UTF-16 and UTF-32 read as UTF-8 does, also with UTF-8 after them.
    lines = (line.replace(b"\0", b"") for line in raw) if b"\0" in data else raw
    return [kept for line in lines if (kept := line.strip(_MARKS_AND_SPACES))], len(raw[-1])


def parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and isinstance(record.get("v"), int) else None


def whole_record(line: bytes) -> Record | None:
    record = parse(line) or {}
    return record if all(isinstance(record.get(key), str) for key in ("type", "id", "time")) else None


def is_torn(line: bytes) -> bool:
    """Its writer died, so nobody was told that it had been kept."""
    return OPENING.startswith(line[: len(OPENING)]) and not line.endswith(b"}")
