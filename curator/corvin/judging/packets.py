"""Packets: many entries in their layout, then the evidence once, oldest first."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from curator.corvin.finding import Finding
from curator.corvin.judging.code_selection import CodeChooser
from curator.corvin.judging.due import Backlog, Due, is_judged, place_mark
from curator.corvin.judging.opinions import Sources, doubts_mark, is_doubt, source_mark
from curator.corvin.judging.rendering import Layout, excerpt, note_size
from curator.corvin.judging.selection import Gatherer, Source, may_be_shown
from curator.corvin.judging.splitting import split
from curator.corvin.report import Report
from curator.errors import Problem
from curator.retrieval.code import code_mark, is_code, is_code_mark
from curator.retrieval.code_search import is_searched
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.plurals import counted
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.history.store import digest
from curator.workspace.journal.opinions import Answered

_ENTRIES_SHARE = 0.45
_LEAST_ROOM = 2_000
# A smaller packet seldom holds a whole section, and needs its room for evidence.
_LEAST_FOR_EDITING = 24_000
_FRAME_CHARS = 250
_FIRST_DEPTH, _LATER_DEPTH = 40, 4
_LATER_CHARS, _PER_ENTRY = 9_000, 250
_MOST_NEWS = 3
# The share of the notes, where code is sent too. The code also gets what they leave.
_BESIDE_DIARIES, _WITH_CONVERSATIONS, _IN_A_PROJECT = 0.93, 0.5, 0.15
_SHORT_NOTE, _COST_POWER = 30, 0.7


class Key(NamedTuple):
    """What an answer is checked against. It holds no text of the workspace."""

    packet: str
    check: str
    """Words from the start, the middle and the end. A judge that lacks one did not get the whole packet."""
    entries: dict[str, list[str]]
    """By tag: the id, the `place_mark`, and the `doubts_mark` of what was shown with it."""
    sources: dict[str, list[str]]
    """By tag: the file and the `source_mark`."""
    files: list[str]
    """The record's `FileState` marks."""
    code: dict[str, dict[str, str]] | None = None
    """As in `Answered`."""
    afresh: bool = False
    """As in `Answered`."""


class Packet(NamedTuple):
    key: Key
    text: str
    files: tuple[str, ...]
    """Those of its entries."""
    has_memory: bool = False
    """Some are of the memory file, so the judge is also asked to reorganise it, and what it lacks."""

    @property
    def has_code(self) -> bool:
        return any(is_code_mark(mark) for _, mark in self.key.sources.values())

    @property
    def instructions(self) -> str:
        return instructions(self.has_code, self.has_memory)


@cache
def instructions(has_code: bool = False, has_memory: bool = False) -> str:
    of_memory = ["instructions_blocks.md", "instructions_gaps.md"]
    names = ["instructions.md", *["instructions_code.md"] * has_code, *of_memory * has_memory]
    return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


class Packer:
    def __init__(
        self,
        report: Report,
        index: Index,
        answers: list[Answered],
        model: str,
        size: int,
        *,
        code: bool = False,
    ) -> None:
        self._report, self._index = report, index
        self._claims = [each.claim for each in report.entries if is_judged(each.claim)]
        index.leave_out(index.copies_of(claim.entry.body for claim in self._claims))
        self._backlog = Backlog(answers, index, report.as_of, model)
        self._gatherer = Gatherer(self._claims, index)
        self._sources = Sources(report, index)
        has_code = any(map(is_searched, self._sources.code.files))
        self._code = self._sources.code if code and has_code else None
        self.withholds_code = has_code and not code
        self._has_editing_room = size >= _LEAST_FOR_EDITING
        has_memory = self._has_editing_room and any(claim.role == "memory" for claim in self._claims)
        self._room = max(_LEAST_ROOM, size - len(instructions(bool(self._code), has_memory)) - _FRAME_CHARS)
        self._doubts: dict[str, list[Finding]] = defaultdict(list)
        for doubt in filter(is_doubt, report.findings):
            if code or not self._quotes_code(doubt):
                self._doubts[doubt.entry.id].append(doubt)
        self._layout = Layout(report.as_of, report.known_credentials, self._doubts)
        self._opinions = {each.claim: each.opinion for each in report.entries}
        self._file_marks = [file.mark for file in index.file_states()]
        self.skipped: list[Problem] = []

    def packets(self, files: Collection[str] = ()) -> Iterator[Packet]:
        """The memory comes before the files of instructions."""
        wanted = (each for each in self._report.entries if not files or each.claim.entry.file in files)
        for name, document in self._report.documents.items():
            if not document.entries and (not files or name in files):
                self.skipped += document.problems
        due, waiting = [], Counter[str]()
        for each in sorted(self._backlog.due(wanted, self._code), key=lambda one: one.claim.role != "memory"):
            opinion = self._opinions[each.claim]
            if not self._code and opinion and is_code_mark(opinion.mark):
                # Without the code that its finding rests on, the judge would take that back.
                continue
            if self._backlog.must_wait(each.claim):
                waiting[each.claim.entry.file] += 1
            elif self._entries_size([each]) <= self._room:
                due.append(each)
            else:
                why = f"the entry on line {each.claim.entry.first} is too long for model_packet_chars"
                self.skipped.append(Problem(each.claim.entry.file, why))
        for file, count in waiting.items():
            why = f"the answers on {counted(count, 'entry', 'entries')} were refused twice; --again asks anew"
            self.skipped.append(Problem(file, why))
        room = int(self._room * _ENTRIES_SHARE)
        # Where one packet will not do, the memory, which rots most, does not share its room for evidence.
        by_role = groupby(due, lambda each: each.claim.role == "memory")
        parts = [due] if self._size(due) <= room else [list(part) for _, part in by_role]
        chooser = CodeChooser(self._code, [each.claim.entry for each in due]) if self._code and due else None
        return (self._packet(group, chooser) for part in parts for group in split(part, self._size, room))

    def _quotes_code(self, doubt: Finding) -> bool:
        return any(not (each.session or self._report.workspace.file(each.file)) for each in doubt.evidence)

    def _entries_size(self, due: list[Due]) -> int:
        tagged = ((str(tag), each.claim) for tag, each in enumerate(due, 1))
        return sum(len(line) + 1 for line in self._layout.entries(tagged, in_full=True))

    def _size(self, due: list[Due]) -> int:
        """The notes that made an entry due must have room too."""
        news = {passage for each in due for passage in each.news[:_MOST_NEWS]}
        return self._entries_size(due) + int(_ENTRIES_SHARE * sum(note_size(excerpt(p, ())) for p in news))

    def _packet(self, due: list[Due], chooser: CodeChooser | None) -> Packet:
        asked, texts = [each.claim for each in due], self._evidence(due)
        packet = self._laid_out(asked, texts)
        # A heading can be needed twice, which shows only now. The sources that came last are worth least.
        while texts and len(packet.text) > self._room + _FRAME_CHARS:
            texts.popitem()
            packet = self._laid_out(asked, texts)
        if not chooser:
            return packet
        entries = [claim.entry for claim in asked]
        needed = [each for each in self._needed(due) if isinstance(each, Passage) and is_code(each)]
        excerpts = chooser.excerpts(entries, needed, self._room - len(packet.text))
        packet = self._laid_out(asked, texts, excerpts)
        return packet._replace(key=packet.key._replace(code={e.id: chooser.states(e) for e in entries}))

    def _laid_out(self, asked: list[Claim], texts: dict[Source, str], code: Sequence[Passage] = ()) -> Packet:
        tagged_code = [(f"c{at}", each) for at, each in enumerate(code, 1)]
        others = [claim for claim in self._claims if claim in texts]
        notes = {source: text for source, text in texts.items() if isinstance(source, Passage)}
        tagged = [(str(at), claim) for at, claim in enumerate(asked, 1)]
        tagged_others = [(f"m{at}", claim) for at, claim in enumerate(others, 1)]
        tagged_notes = [(f"n{at}", note) for at, note in enumerate(sorted(notes, key=lambda p: p.order), 1)]
        lines = [
            "ENTRIES",
            *self._layout.entries(tagged, in_full=True),
            *(["", "OTHER MEMORY"] if others else []),
            *self._layout.entries(tagged_others, in_full=False),
            *(["", "NOTES"] if notes else []),
            *self._layout.notes(tagged_notes, notes),
            *(["", "CODE"] if code else []),
            *self._layout.code(tagged_code),
        ]
        mark = digest(lines)
        name, words = mark[:8], [mark[at : at + 4] for at in (8, 12, 16)]
        entries = {
            tag: [claim.entry.id, place_mark(claim), doubts_mark(self._doubts[claim.entry.id])]
            for tag, claim in tagged
        }
        sources = {tag: [c.entry.file, source_mark(c.entry.file, c.entry.body)] for tag, c in tagged_others}
        sources |= {tag: [note.file, source_mark(note.file, note.text)] for tag, note in tagged_notes}
        sources |= {tag: [each.file, code_mark(each)] for tag, each in tagged_code}
        key = Key(name, " ".join(words), entries, sources, self._file_marks, afresh=self._is_first(asked))
        files = tuple(dict.fromkeys(claim.entry.file for claim in asked))
        has_memory = self._has_editing_room and any(claim.role == "memory" for claim in asked)
        return Packet(key, self._framed(lines, name, words), files, has_memory)

    def _framed(self, lines: list[str], name: str, words: list[str]) -> str:
        middle = len(lines) // 2
        while middle < len(lines) and lines[middle].startswith(("   |", "?")):
            middle += 1
        framed = [
            f"PACKET {name}. Today is {self._report.as_of}.",
            f"CHECK 1: {words[0]}",
            *lines[:middle],
            f"CHECK 2: {words[1]}",
            *lines[middle:],
            f"CHECK 3: {words[2]}",
            f'END. Begin your answer with {{"packet": "{name}", "check": "..."}} and close it with '
            f'{{"done": "{name}"}}',
        ]
        return "\n".join(framed) + "\n"

    def _evidence(self, due: list[Due]) -> dict[Source, str]:
        """A first reading fills the packet. A later one gets the news, and a little to place it by."""
        asked = [each.claim for each in due]
        is_first = self._is_first(asked)
        basket = _Basket(self._layout, asked, self._room - self._entries_size(due))
        for source in self._needed(due):
            if not is_code(source):
                basket.add(source)
        if not is_first:
            # An entry that is new or due again has had no evidence yet, so it brings room of its own.
            allowance = _LATER_CHARS + _PER_ENTRY * sum(each.why != "news" for each in due)
            basket.left -= max(0, self._room - allowance)
        if self._code:
            basket.left = int(basket.left * self._share_of_notes())
        worth = self._gatherer.worth(asked, _FIRST_DEPTH if is_first else _LATER_DEPTH)
        if is_first:
            basket.add_whole(list(filter(may_be_shown, self._index.whole(basket.left))))
        for source in sorted(worth, key=lambda s: -worth[s] / (basket.size(s) + _SHORT_NOTE) ** _COST_POWER):
            basket.add(source)
        return basket.texts

    def _is_first(self, asked: list[Claim]) -> bool:
        files = {claim.entry.file for claim in asked}
        return not any(self._backlog.has_read(c) for c in self._claims if c.entry.file in files)

    def _share_of_notes(self) -> float:
        if any(file.role == "diary" for file in self._report.workspace.sources):
            return _BESIDE_DIARIES
        return _WITH_CONVERSATIONS if self._index.first_turn_day() else _IN_A_PROJECT

    def _needed(self, due: list[Due]) -> Iterator[Source]:
        """What a standing finding rests on, or the judge would take it back; then the new notes."""
        for each in due:
            opinion = self._opinions[each.claim]
            if opinion and (source := self._sources.find(opinion.source, opinion.mark, each.claim)):
                yield source
            for doubt in self._doubts[each.claim.entry.id]:
                yield from filter(None, map(self._sources.cited, doubt.evidence[:1]))
        for rank in range(_MOST_NEWS):
            yield from (each.news[rank] for each in due if rank < len(each.news))


class _Basket:
    """Sources, as far as they fit together with the headings that they bring."""

    def __init__(self, layout: Layout, asked: list[Claim], room: int) -> None:
        self.texts: dict[Source, str] = {}
        self.left = room
        self._layout, self._asked = layout, frozenset(asked)
        self._wanted = frozenset(term for claim in asked for term in terms(claim.entry.body))
        self._frames: set[tuple[str, ...]] = set()

    def size(self, source: Source) -> int:
        return note_size(self._text(source))

    def add(self, source: Source, text: str = "") -> bool:
        if source in self.texts or source in self._asked:
            return True
        if isinstance(source, Passage) and not may_be_shown(source):
            return False
        if isinstance(source, Passage):
            frames = [self._layout.place(source), self._layout.title(source)]
        else:
            frames = [f"== {source.entry.file}", *self._layout.frames(source)]
        new = {tuple(frames[:depth]) for depth in range(1, len(frames) + 1)} - self._frames
        text = text or self._text(source)
        size = note_size(text) + sum(len(each[-1]) + 1 for each in new)
        if size > self.left:
            return False
        self.texts[source] = text
        self._frames |= new
        self.left -= size
        return True

    def add_whole(self, passages: list[Passage]) -> None:
        """All of them, uncut, or none."""
        before = dict(self.texts), set(self._frames), self.left
        if not all(self.add(passage, passage.text) for passage in passages):
            self.texts, self._frames, self.left = before

    def _text(self, source: Source) -> str:
        if isinstance(source, Passage):
            return excerpt(source, self._wanted)
        return next(self._layout.entry("", source, in_full=False))
