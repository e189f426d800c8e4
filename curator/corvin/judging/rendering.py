"""A packet's entries and notes as text. Each line starts with a tag of ours, so none can pose as another."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date

from curator.corvin.finding import Finding
from curator.corvin.judging.orders import addresses_the_judge
from curator.retrieval.code import ABSENCE, LINES
from curator.retrieval.passage import Passage
from curator.text.credentials import mask
from curator.text.hidden import without_hidden
from curator.text.plain import shorten
from curator.text.terminal import printable_line
from curator.text.terms import terms
from curator.workspace.claims import Claim

_LONGEST_NOTE, _OPENING = 300, 90
_LONGEST_TITLE, _LONGEST_PARENT, _LONGEST_DOUBT = 70, 200, 240
_TAG_CHARS = 7
_LINE_NUMBER = re.compile(r"\b[Ll]ine \d+")


class Layout:
    def __init__(self, today: date, known: Collection[str], doubts: Mapping[str, list[Finding]]) -> None:
        self._today, self._known, self._doubts = today, known, doubts

    def entries(self, tagged: Iterable[tuple[str, Claim]], *, in_full: bool) -> Iterator[str]:
        """With the headings, parent items and table heads that give them their meaning."""
        file, above = "", list[str]()
        for tag, claim in tagged:
            entry = claim.entry
            if entry.file != file:
                file, above = entry.file, []
                yield f"== {self._safe(file)}"
            frames = self.frames(claim)
            same = next((at for at, frame in enumerate(frames) if above[at : at + 1] != [frame]), len(frames))
            # An entry that returns to an outer section would seem to belong to the inner one.
            left = same == len(frames) and any(frame[0] == "#" for frame in above[same:])
            yield from frames[same - 1 :] if left and frames else frames[same:]
            above = [*frames, self._parent(entry.body)]
            yield from self.entry(tag, claim, in_full=in_full)

    def frames(self, claim: Claim) -> list[str]:
        entry = claim.entry
        titles = (shorten(self._safe(title), _LONGEST_PARENT) for title in entry.headings)
        return [
            *(f"{'#' * depth} {title}" for depth, title in enumerate(titles, 1)),
            *map(self._parent, entry.parents),
            *([f"columns: {self._safe(' | '.join(entry.columns))}"] if entry.columns else []),
        ]

    def entry(self, tag: str, claim: Claim, *, in_full: bool) -> Iterator[str]:
        entry = claim.entry
        saved = f"{'by ' * claim.lineage.weak}{str(claim.written).removeprefix(f'{self._today.year}-')}"
        first, *rest = entry.text.split("\n") if in_full else [shorten(entry.body, _LONGEST_NOTE)]
        yield f"{tag}|{saved}| {self._safe(first)}"
        yield from (f"   | {self._safe(line)}" for line in rest)
        for doubt in self._doubts.get(entry.id, ()) if in_full else ():
            # Line numbers would be taken for the numbers of entries.
            guess = _LINE_NUMBER.sub("another entry", doubt.message)
            cited = "".join(f" See: {each.quote}" for each in doubt.evidence[:1] if each.quote != entry.body)
            if not any(map(addresses_the_judge, (guess, cited))):
                yield f"? {doubt.check}: {shorten(self._safe(guess + cited), _LONGEST_DOUBT)}"

    def notes(self, tagged: Iterable[tuple[str, Passage]], texts: Mapping[Passage, str]) -> Iterator[str]:
        place = title = ""
        for tag, passage in tagged:
            if (new_place := self.place(passage)) != place:
                place, title = new_place, ""
                yield place
            if (new_title := self.title(passage)) != title and passage.form != "heading":
                yield new_title or "#"
            is_heading = passage.form == "heading"
            title = self._title_of(passage.text) if is_heading else new_title
            speaker = f"{passage.speaker}: " if passage.speaker else "# " * is_heading
            yield f"{tag}| {speaker}{self._safe(texts[passage])}"

    def code(self, tagged: Iterable[tuple[str, Passage]]) -> Iterator[str]:
        file = ""
        for tag, excerpt in tagged:
            first, *rest = map(self._safe, filter(None, excerpt.text.split("\n")))
            if excerpt.form != LINES:
                yield f"{tag}| {'' if excerpt.form == ABSENCE else self._safe(excerpt.file) + ' '}{first}"
                continue
            if excerpt.file != file:
                file = excerpt.file
                yield f"== {self._safe(file)}"
            yield f"{tag}|{excerpt.first}| {first}"
            yield from (f"   | {line}" for line in rest)

    def place(self, passage: Passage) -> str:
        if passage.session:
            return f"== a conversation, {passage.day}"
        day = f", {passage.day}" if passage.dated else f", undated, begun {passage.day}"
        return f"== {self._safe(passage.file)}{'' if str(passage.day) in passage.file else day}"

    def title(self, passage: Passage) -> str:
        context = () if passage.session else passage.context[1:] or passage.context
        parts = (*context[-1:], *([" | ".join(passage.columns)] if passage.columns else []))
        return self._title_of(*parts) if parts else ""

    def _title_of(self, *parts: str) -> str:
        return "# " + " › ".join(shorten(self._safe(part), _LONGEST_TITLE) for part in parts)

    def _parent(self, body: str) -> str:
        return f"under: {shorten(self._safe(body), _LONGEST_PARENT)}"

    def _safe(self, text: str) -> str:
        return printable_line(mask(without_hidden(text), self._known).expandtabs(4))


def excerpt(passage: Passage, wanted: Collection[str]) -> str:
    """Of a long note: how it opens, and the part where the memory's terms are densest."""
    text = passage.text
    if len(text) <= _LONGEST_NOTE:
        return text
    room = _LONGEST_NOTE - _OPENING
    starts = range(_OPENING, len(text) - room // 2, room // 3)
    best = max(starts, key=lambda at: len({t for t in terms(text[at : at + room]) if t in wanted}))
    if best == _OPENING:
        return shorten(text, _LONGEST_NOTE)
    return f"{text[:_OPENING]} … {shorten(text[best:], room)}"


def note_size(text: str) -> int:
    return len(text) + _TAG_CHARS
