"""The journal's bytes as lines and records."""

import json
from typing import Any

FORMAT = 1
# How a line begins. Its type can be read from there, so a hook parses only the few that it needs.
OPENING = b'{"v": %d, "type": "' % FORMAT

Record = dict[str, Any]


def split_lines(data: bytes) -> tuple[list[bytes], int]:
    """The lines that are not blank, and how many bytes of the last have no line end yet."""
    raw = data.replace(b"\r", b"\n").split(b"\n")
    # A power cut can leave NUL bytes where a record was to go.
    return [kept for line in raw if (kept := line.strip(b"\0 \t"))], len(raw[-1])


def is_wide(data: bytes) -> bool:
    """Whether the file opens with a record that has several bytes to a letter. It is not read."""
    start = data[: 5 * len(OPENING)]
    return OPENING not in start and OPENING in start.replace(b"\0", b"")


def parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and isinstance(record.get("v"), int) else None


def whole_record(line: bytes) -> Record | None:
    record = parse(line) or {}
    return record if all(isinstance(record.get(key), str) for key in ("type", "id", "time")) else None


def is_torn(line: bytes) -> bool:
    """Its writer died, so nobody was told that it had been kept."""
    return OPENING.startswith(line[: len(OPENING)]) and not line.endswith(b"}")
