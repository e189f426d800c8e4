"""Which entries a judge has yet to read: new ones, those on which new notes bear, and passing ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from curator.corvin.judging.opinions import source_mark
from curator.corvin.report import Assessment
from curator.retrieval.code import Code
from curator.retrieval.columns import Scores
from curator.retrieval.gathering import likely_news, named_days
from curator.retrieval.index import FileState, Index
from curator.retrieval.passage import Passage
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.history.store import digest
from curator.workspace.journal.opinions import Answered

# Time alone can end a plan or a status.
_READ_AGAIN = timedelta(days=14)
_PASSING_KINDS = ("plan", "state")
_TRIES = 2
_CLOSE_MATCH, _LOOSE_MATCH, _EACH_DAY = 0.5, 0.2, 0.02
# Their words, such as "memory" and "session", are in every day's notes.
_OF_INSTRUCTIONS = 1.6
_DAY = timedelta(days=1)


class Due(NamedTuple):
    claim: Claim
    why: Literal["unread", "news", "time", "code"]
    news: tuple[Passage, ...] = ()
    """The new notes that bear on it, best first."""


def is_judged(claim: Claim) -> bool:
    """Diaries are a record, and are not corrected."""
    return claim.role != "diary" and bool(terms(claim.entry.body))


def place_mark(claim: Claim) -> str:
    """Under another heading the same words can mean something else. The file's title does not count."""
    return digest(claim.entry.context[1:][-1:])[:4]


def note_mark(passage: Passage) -> str:
    return source_mark(passage.file, passage.text)[:8]


class Backlog:
    """`model` counts only that judge's answers. Without it, any judge's will do."""

    def __init__(self, answers: list[Answered], index: Index, today: date, model: str = "") -> None:
        self._answers, self._index, self._today = answers, index, today
        self._checked: dict[str, list[int]] = defaultdict(list)
        self._refused: dict[str, int] = defaultdict(int)
        self._changes: dict[int, Scores | None] = {}
        for at, answer in enumerate(answers):
            if model in ("", answer.model):
                for entry in answer.entries:
                    self._checked[entry].append(at)
                    self._refused.pop(entry, None)
                for entry in answer.refused if answer.day > str(today - _READ_AGAIN) else ():
                    self._refused[entry] += 1
        self._notes = [frozenset(answer.notes) for answer in answers]

    def has_read(self, claim: Claim) -> bool:
        return claim.entry.id in self._checked

    def must_wait(self, claim: Claim) -> bool:
        """An entry on which the judge keeps failing is still due, but must not cost a call at every run."""
        return self._refused[claim.entry.id] >= _TRIES

    def due(self, entries: Iterable[Assessment], code: Code | None = None) -> Iterator[Due]:
        for each in entries:
            if not is_judged(each.claim):
                continue
            if due := self._due(each):
                yield due
            elif code and self._has_new_code(each.claim, code):
                yield Due(each.claim, "code")

    def _has_new_code(self, claim: Claim, code: Code) -> bool:
        """It was never read beside the code, or one of its files has changed since."""
        answers = (self._answers[at] for at in reversed(self._checked[claim.entry.id]))
        read = next((each.code.get(claim.entry.id) for each in answers if each.code), None)
        return read is None or any(code.state(path) != mark for path, mark in read.items())

    def _due(self, assessed: Assessment) -> Due | None:
        claim = assessed.claim
        checks = self._checked.get(claim.entry.id)
        # Without an opinion, the note that the last one quoted has changed.
        if not checks or not assessed.opinion:
            return Due(claim, "unread")
        last = self._answers[checks[-1]]
        if last.entries[claim.entry.id] != place_mark(claim):
            return Due(claim, "unread")
        if (changed := self._changed_since(checks[-1])) is not None:
            found = likely_news(claim, self._index, changed, self._least_match(claim, last.day))
            if news := tuple(p for p in found if not any(note_mark(p) in self._notes[at] for at in checks)):
                return Due(claim, "news", news)
        holds = assessed.opinion.verdict == "holds"
        return Due(claim, "time") if holds and self._may_have_passed(claim, last.day) else None

    def _least_match(self, claim: Claim, read_on: str) -> float:
        """A close match is asked about at once. Loose ones are common, so they wait and go together."""
        waited = self._today.toordinal() - _ordinal(read_on)
        least = max(_LOOSE_MATCH, _CLOSE_MATCH - _EACH_DAY * waited)
        return least * (_OF_INSTRUCTIONS if claim.role in ("identity", "instructions") else 1)

    def _may_have_passed(self, claim: Claim, read_on: str) -> bool:
        if claim.kind in _PASSING_KINDS and read_on <= str(self._today - _READ_AGAIN):
            return True
        # A date that was still to come when it was read, or a "tomorrow".
        ends = {day for day in named_days(claim) if day > claim.written}
        ends |= {claim.written + _DAY} if "day_offset" in claim.cues else set()
        return any(read_on <= str(day) < str(self._today) for day in ends)

    @cached_property
    def _files(self) -> list[tuple[FileState, int]]:
        """Each with the first answer at which it was as it is now."""
        known = {mark: at for at, each in reversed(list(enumerate(self._answers))) for mark in each.files}
        return [(file, known.get(file.mark, len(self._answers))) for file in self._index.file_states()]

    def _changed_since(self, answer: int) -> Scores | None:
        """1 for each passage that may have been written since; None if there is none."""
        if answer not in self._changes:
            days = self._index.columns.days
            changed, first_day = np.zeros(len(days), np.float32), _ordinal(self._answers[answer].day) - 1
            for file, known_at in self._files:
                if known_at > answer:
                    # One session can go on for months.
                    changed[file.places] = days[file.places] >= first_day if file.is_session else 1
            self._changes[answer] = changed if changed.any() else None
        return self._changes[answer]


def _ordinal(day: str) -> int:
    try:
        return date.fromisoformat(day).toordinal()
    except ValueError:
        return 0
