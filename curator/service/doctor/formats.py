"""Whether a host's latest transcripts are still understood. Totals would hide that for months."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Literal

from curator.hosts import open_transcript
from curator.hosts.common.host import Host
from curator.hosts.common.transcripts.database import TableStore
from curator.hosts.common.transcripts.events import (
    Event,
    Place,
    Said,
    Skipped,
    TranscriptError,
    UnknownFormatError,
)
from curator.hosts.common.transcripts.finding import Transcript
from curator.service.doctor.item import Item

Reading = Literal["understood", "silent", "unknown"]

_SESSIONS = 3
_MOST_FILES = 20
_MOST_EVENTS = 5000
# A smaller file may hold nothing but the bookkeeping of a session in which nobody spoke.
_LEAST_BYTES = 2048


def latest_first(transcripts: Iterable[Transcript]) -> list[Transcript]:
    return sorted(transcripts, key=lambda each: _saved(each.path), reverse=True)


def changed_format(host: Host, transcripts: Sequence[Transcript]) -> Iterator[Item]:
    """Give the latest first. One session without turns is no sign, since a host saves those too."""
    readings = islice((each for found in transcripts[:_MOST_FILES] for each in _readings(found)), _SESSIONS)
    failed = list(takewhile(lambda each: each != "understood", readings))
    if "unknown" in failed or len(failed) == _SESSIONS:
        what = (
            "mostly records that curator does not know"
            if "unknown" in failed
            else "no turns that it can read"
        )
        message = (
            f"curator no longer understands the transcripts of {host.title}: the latest hold {what}. "
            "What was said there is missing from the evidence. A newer curator may read them."
        )
        yield Item("transcripts", "problem", message, "pipx upgrade memory-curator")


def _readings(transcript: Transcript) -> Iterator[Reading]:
    """Whichever folder a session ran in, since the format is the same."""
    try:
        with open_transcript(transcript.path) as store:
            is_one_session = ".json" in transcript.path.name
            sessions = store.latest_sessions() if isinstance(store, TableStore) else store.sessions()
            found = [
                _reading(islice(store.read(each, Place()), _MOST_EVENTS)) for each in sessions[:_SESSIONS]
            ]
            if is_one_session and not any(found) and transcript.path.stat().st_size >= _LEAST_BYTES:
                found = ["silent"]
    except UnknownFormatError:
        found = ["unknown"]
    except TranscriptError:
        # The scan has reported it.
        found = []
    yield from filter(None, found)


def _reading(events: Iterable[Event]) -> Reading | None:
    total = unknown = turns = 0
    for event in events:
        total += event is not Skipped.TORN
        unknown += event is Skipped.UNKNOWN
        turns += isinstance(event, Said) and bool(event.text.strip())
    if unknown * 2 > total:
        return "unknown"
    return "understood" if turns else "silent" if total else None


def _saved(path: Path) -> float:
    """A database's new rows are in its log."""
    times = [0.0]
    for each in (path, Path(f"{path}-wal")):
        with suppress(OSError):
            times.append(each.stat().st_mtime)
    return max(times)
