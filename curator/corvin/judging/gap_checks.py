"""Check what a judge says the memory lacks. An item whose text fails is refused whole."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import TypeGuard

from curator.corvin.judging.answers import Answer, Item
from curator.corvin.judging.fix_checks import DroppedError, checked_fix
from curator.corvin.judging.gaps import as_entry, held_or_retired, is_new, would_expose
from curator.corvin.judging.item_checks import Refusal
from curator.corvin.judging.opinions import Sources, source_mark
from curator.corvin.judging.packets import Key
from curator.corvin.judging.quotes import find_quote, word_count
from curator.corvin.judging.selection import Source, may_be_shown
from curator.corvin.report import Report
from curator.corvin.restating import Held
from curator.corvin.subjects import lacking
from curator.retrieval.code import is_code
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.clauses import analyse
from curator.text.credentials import mask
from curator.text.plain import plain, shorten
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.journal import Journal
from curator.workspace.journal.gaps import GAPS, MOST_GAPS, Gap, read_gaps

_FEWEST_WORDS, _LONGEST_REASON = 3, 240
_MOST_OF_ITS_OWN = 0.4


def take_gap_items(answer: Answer) -> list[Item]:
    """They say nothing on whether an entry holds, so they leave the answer."""
    found = [item for item in answer.items if _check_of(item) in GAPS]
    answer.items = [item for item in answer.items if item not in found]
    return found


class GapChecker:
    def __init__(self, report: Report, index: Index, key: Key, model: str) -> None:
        self._report, self._index, self._key, self._model = report, index, key, model
        self._sources = Sources(report, index)
        self._claims = {e.claim.entry.id: e.claim for e in report.entries if e.claim.role != "diary"}
        self._held = held_or_retired(report.workspace, (c.entry for c in self._claims.values()), index)
        self._earlier = read_gaps(Journal(report.workspace))

    def check(self, items: list[Item], named: int) -> tuple[list[Gap], list[Refusal]]:
        """`named` counts those that this run has kept so far."""
        kept: list[Gap] = []
        refused = []
        for item in items:
            try:
                if named + len(kept) >= MOST_GAPS:
                    raise DroppedError(f"a run proposes at most {MOST_GAPS}")
                gap = self._gap(item)
                self._require_new(gap, kept)
                kept.append(gap)
            except DroppedError as why:
                said = mask(f"{_check_of(item)}: {why}", self._report.known_credentials)
                refused.append(Refusal(self._key.packet, said))
        return kept, refused

    def _gap(self, item: Item) -> Gap:
        quote, text, why = (item.get(key) or "" for key in ("quote", "fix", "why"))
        if not all(isinstance(each, str) for each in (quote, text, why)):
            raise DroppedError("malformed")
        claim = next(iter(self._named(item.get("entry"))), None)
        if not isinstance(claim, Claim) or claim.role != "memory":
            raise DroppedError("it names no entry of the memory file")
        notes = [each for each in self._named(item.get("sources")) if _is_note(each)]
        note = next((each for each in notes if find_quote(quote, each.text)), None)
        if note is None or word_count(quote) < _FEWEST_WORDS:
            raise DroppedError("quote not in a note that it cites")
        entry, workspace, known = claim.entry, self._report.workspace, self._report.known_credentials
        target = workspace.file(entry.file)
        if not target or any(would_expose(workspace, each, target) for each in notes):
            raise DroppedError(f"{entry.file} is more public than its source")
        check = _check_of(item)
        text = (
            _detailed(text, claim, notes, known)
            if check == "thin"
            else _added(text, claim, note, notes, known)
        )
        reason = shorten(mask(plain(why.encode("utf-8", "replace").decode()), known), _LONGEST_REASON)
        place = entry.file, entry.id, list(entry.headings)
        cited = note.file, source_mark(note.file, note.text), find_quote(quote, note.text)
        return Gap(self._model, str(self._report.as_of), check, *place, *cited, text, reason)

    def _named(self, tags: object) -> list[Source]:
        found: list[Source | None] = []
        for tag in re.findall(r"\w+", str(tags).lower()):
            if tag in self._key.entries:
                found.append(self._claims.get(self._key.entries[tag][0]))
            elif tag in self._key.sources:
                file, mark = self._key.sources[tag]
                found.append(self._sources.find(file, mark))
        return list(filter(None, found))

    def _require_new(self, gap: Gap, kept: list[Gap]) -> None:
        if not is_new(gap, self._held):
            raise DroppedError("the memory or its archive has it")
        proposed = Held((as_entry(each.file, each.text) for each in (*self._earlier, *kept)), self._index)
        # A judge can word one fact in many ways, so a note that has had its turn gets no other.
        if any(each.mark == gap.mark for each in self._earlier) or proposed.says_all_of(gap.text):
            raise DroppedError("it was proposed before")


def _check_of(item: Item) -> str:
    return str(item.get("fault")).strip().lower()


def _is_note(source: Source) -> TypeGuard[Passage]:
    return (
        isinstance(source, Passage) and not is_code(source) and source.form != "code" and may_be_shown(source)
    )


def _added(text: str, claim: Claim, note: Passage, notes: list[Passage], known: Collection[str]) -> str:
    # Only the owner's own turn can bring an order. A diary may have it from anyone.
    blank = replace(as_entry(claim.entry.file, ""), body=note.text if note.speaker == "owner" else "")
    return _grounded(text, replace(claim, entry=blank, written=note.day), notes, known)


def _detailed(text: str, claim: Claim, notes: list[Passage], known: Collection[str]) -> str:
    if claim.entry.form == "code":
        raise DroppedError("the entry is code")
    text = _grounded(text, claim, notes, known)
    if not set(terms(claim.entry.body)) < set(terms(plain(text))):
        raise DroppedError("it does not just add to the entry")
    return text


def _grounded(text: str, claim: Claim, notes: list[Passage], known: Collection[str]) -> str:
    """A real quote must not carry a text that is about something else."""
    shown = " ".join(part for each in notes for part in (*each.context, *each.columns, each.text))
    text = checked_fix(text, claim, shown, [each.day for each in notes], known)
    added = lacking(analyse(plain(text)).words, frozenset(terms(claim.entry.text)))
    if not added or len(lacking(added, frozenset(terms(shown)))) > _MOST_OF_ITS_OWN * len(added):
        raise DroppedError("it is not in the note's words")
    return text
