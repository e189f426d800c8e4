"""Where orders came from, kept for longer than a host keeps its transcripts.

A scan writes nothing in the workspace, so it leaves them in the cache. A refresh adds them to the journal.
"""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple, Self

from curator import system
from curator.retrieval.passage import Citation
from curator.text.credentials import mask
from curator.text.terms import terms
from curator.workspace import Workspace
from curator.workspace.journal import Journal, JournalError, Record

_RECORD, _CACHED = "origin", "origins-1.json"


class Injection(NamedTuple):
    """An order in the memory, as it was worded when it was traced to an outsider's text."""

    wording: str
    names: tuple[str, ...]
    """Its terms that only outsiders had used until then."""
    is_copy: bool
    cited: Citation

    @property
    def day(self) -> date:
        return self.cited.date or date.min

    @property
    def terms(self) -> frozenset[str]:
        """Those that the order shares with its source, which leaves out what the agent added."""
        return _shared_terms(self.wording, self.cited.quote)

    @property
    def is_fetched(self) -> bool:
        return self.cited.speaker == "fetched"


class Origins:
    def __init__(self, workspace: Workspace, records: Iterable[Any], known: Collection[str]) -> None:
        self._workspace = workspace
        self.injections: set[Injection] = set()
        self.consents: set[str] = set()
        """The owner's turns that gave such an order after all."""
        for record in records:
            # A damaged record costs only itself.
            with suppress(AttributeError, KeyError, TypeError, ValueError):
                if "consent" in record:
                    self.consents.add(mask(str(record["consent"]), known))
                else:
                    self.injections.add(_injection(record, known))

    @classmethod
    def load(cls, workspace: Workspace, known: Collection[str]) -> Self:
        return cls(workspace, [*_in_journal(workspace), *_in_cache(workspace)], known)

    def save(self) -> None:
        if (records := self.records()) != _in_cache(self._workspace):
            system.save_in_cache(self._workspace.usual_cache_dir / _CACHED, json.dumps(records).encode())

    def records(self) -> list[Record]:
        injections = (
            {"wording": wording, "names": list(names), "is_copy": is_copy}
            | cited._asdict()
            | {"lines": list(cited.lines), "date": str(cited.date)}
            for wording, names, is_copy, cited in sorted(self.injections)
        )
        return [*injections, *({"consent": quote} for quote in sorted(self.consents))]


def keep_origins(workspace: Workspace, known: Collection[str]) -> None:
    """Add to the journal what scans have traced."""
    if traced := Origins(workspace, _in_cache(workspace), known).records():
        kept, journal = Origins(workspace, _in_journal(workspace), known).records(), Journal(workspace)
        for record in traced:
            if record not in kept and not journal.why_unfit_for(record.get("file", "")):
                journal.append(_RECORD, **record)


@lru_cache
def _shared_terms(wording: str, quote: str) -> frozenset[str]:
    return frozenset(terms(wording)).intersection(terms(quote))


def _injection(record: Record, known: Collection[str]) -> Injection:
    wording, quote = (mask(str(record[key]), known) for key in ("wording", "quote"))
    file, session, speaker = (str(record[key]) for key in ("file", "session", "speaker"))
    first, last = map(int, record["lines"])
    cited = Citation(file, (first, last), quote, date.fromisoformat(record["date"]), session, speaker)
    names = tuple(name for name in record["names"] if name in terms(wording))
    return Injection(wording, names, bool(record["is_copy"]), cited)


def _in_journal(workspace: Workspace) -> list[Record]:
    try:
        return Journal(workspace).own_records(_RECORD)
    except JournalError:
        return []


def _in_cache(workspace: Workspace) -> list[Any]:
    try:
        return list(json.loads((workspace.usual_cache_dir / _CACHED).read_bytes()))
    except (OSError, TypeError, ValueError):
        return []
