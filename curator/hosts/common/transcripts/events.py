"""What happens in a conversation, in the same words for every host. All text is still unmasked."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from enum import Enum
from typing import NamedTuple, Protocol

from curator.hosts.common.json_values import Data

Owns = Callable[[str], bool]
"""Whether a session that ran in this folder is the workspace's. The folder is empty if none is recorded."""

_YEAR_2000, _YEAR_2200 = 946_684_800, 7_258_118_400


class Said(NamedTuple):
    speaker: str
    text: str
    moment: int
    """In seconds; 0 if it is not recorded."""


class Called(NamedTuple):
    id: str
    tool: str
    arguments: Data


class Returned(NamedTuple):
    id: str
    text: str
    has_failed: bool
    moment: int


class Skipped(Enum):
    UNKNOWN = "unknown"
    TORN = "torn"


Event = Said | Called | Returned | Skipped


class TranscriptError(Exception):
    """Its message follows the file's name."""


class UnknownFormatError(TranscriptError):
    def __init__(self, titles: Sequence[str]) -> None:
        known = f"{', '.join(titles[:-1])} and {titles[-1]}"
        super().__init__(
            f"is in an unknown format, and was skipped; curator reads the transcripts of {known}"
        )


class Place:
    """How far a session has been read."""

    def __init__(self, at: int = -1, seal: str = "", marks: Iterable[str] = ()) -> None:
        self.at = at
        self.seal = seal
        """Tells whether what has been read is still there."""
        self.marks = list(marks)
        """What the reader must remember of it. Never text of the conversation."""


class Store(Protocol):
    """An open transcript. Every method may raise TranscriptError."""

    def sessions(self) -> list[str]: ...

    def holds(self, session: str, place: Place) -> bool:
        """Whether the session has at most grown since."""

    def read(self, session: str, place: Place) -> Iterator[Event]:
        """What follows the place, which is moved to the end."""

    def has_torn_end(self) -> bool:
        """After `read`. The host may yet finish that line."""


def parsed(text: str | bytes) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text.decode("utf-8-sig", "replace") if isinstance(text, bytes) else text)
    except (ValueError, RecursionError):
        return None


def table_of(value: object) -> Data:
    """A table, or the JSON text of one."""
    value = parsed(value) if isinstance(value, str | bytes) else value
    return value if isinstance(value, dict) else {}


def events_of(text: str | bytes, read: Callable[[Data], Iterable[Event]]) -> Iterable[Event]:
    record = parsed(text)
    if isinstance(record, dict):
        return read(record)
    return [Skipped.TORN if record is None else Skipped.UNKNOWN]


def moment_of(value: object) -> int:
    """From ISO text, seconds or milliseconds."""
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value).timestamp()
        except (ValueError, OverflowError, OSError):
            return 0
    if not isinstance(value, int | float):
        return 0
    return next(
        (int(value // unit) for unit in (1, 1000) if _YEAR_2000 * unit < value < _YEAR_2200 * unit), 0
    )
