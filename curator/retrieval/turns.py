"""The events of a session as turns, and a turn as short masked passages."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from curator.hosts.common.transcripts.events import Called, Returned, Said
from curator.hosts.common.transcripts.speech import without_injections
from curator.hosts.common.transcripts.tools import Tools, found_nothing, label_of, outcome_of
from curator.retrieval.masking import Masker
from curator.text.plain import plain, shorten, split_lines

_KEPT = {"owner": 20_000, "other": 4000, "agent": 8000, "fetched": 2000, "tool": 400}
_LONGEST_ERROR, _KEPT_ERROR_END = 20_000, 300
_USUAL_PASSAGE, _LONGEST_PASSAGE = 240, 720
_LONGEST_LABEL = 160
_MOST_OPEN_CALLS = 40
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\s])|(?<=[。！？])")
_ITEM = re.compile(r"\s{0,40}(?:[-*+•]|\d{1,3}[.)])\s")
_LINE_NUMBER = re.compile(r"(?m)^ {0,6}\d{1,6}[\t|→]")


class Turn(NamedTuple):
    speaker: str
    pieces: list[tuple[str, str]]
    """The form and the text of each passage."""
    context: str = ""
    """The call that a tool answers."""


class Search(NamedTuple):
    is_empty: bool


class Conversation:
    def __init__(self, tools: Tools, masker: Masker, open_calls: dict[str, list[str]]) -> None:
        """`open_calls` is kept up to date with the use and the label of each call that awaits its result."""
        self._tools, self._masker, self._open_calls = tools, masker, open_calls

    def follow(self, event: Said | Called | Returned) -> Turn | Search | None:
        if isinstance(event, Said):
            is_trusted = event.speaker in ("owner", "agent")
            text = self._masker.head(
                without_injections(event.text), _KEPT[event.speaker], is_trusted=is_trusted
            )
            return Turn(event.speaker, pieces) if (pieces := list(_speech(text))) else None
        if isinstance(event, Returned):
            return self._result(event)
        use = self._tools.use_of(event)
        label = "" if use in ("search", "echo") else self._masker.head(label_of(event), _LONGEST_LABEL)
        self._open_calls[event.id] = [use, " ".join(label.split())]
        if len(self._open_calls) > _MOST_OPEN_CALLS:
            del self._open_calls[next(iter(self._open_calls))]
        return None

    def _result(self, result: Returned) -> Turn | Search | None:
        # Without its call, a result could be a read of the memory.
        use, label = self._open_calls.pop(result.id, ("echo", ""))
        if use in ("search", "echo"):
            return Search(found_nothing(result)) if use == "search" else None
        text, has_failed = outcome_of(result)
        if use == "change" and not has_failed:
            return None
        speaker, text = "fetched" if use == "fetched" else "tool", without_injections(text)
        kept = self._error(text) if has_failed else self._masker.head(text, _KEPT[speaker])
        # A search of the whole folder, or a diff, can show the memory without having been asked for it.
        if speaker == "tool" and self._tools.names_memory(kept):
            return None
        kept = plain(_LINE_NUMBER.sub("", kept))
        if has_failed:
            pieces = [("error", kept or "(no output)")]
        else:
            pieces = [("paragraph", piece) for piece in _sentences(kept)]
        return Turn(speaker, pieces, label) if pieces else None

    def _error(self, text: str) -> str:
        """The reason tends to come last."""
        masked = self._masker.head(text, _LONGEST_ERROR)
        if len(masked) <= _KEPT["tool"] + _KEPT_ERROR_END:
            return masked
        return f"{shorten(masked, _KEPT['tool'])} {masked[-_KEPT_ERROR_END:]}"


def _speech(text: str) -> Iterator[tuple[str, str]]:
    for at, part in enumerate(text.split("```")):
        if at % 2:
            lines = (" ".join(line.split()) for line in split_lines(part))
            yield from (("code", piece) for piece in _packed(lines))
            continue
        for line in split_lines(part):
            form = "item" if _ITEM.match(line) else "paragraph"
            yield from ((form, piece) for piece in _sentences(plain(line)))


def _sentences(text: str) -> Iterator[str]:
    return _packed([text] if len(text) <= _USUAL_PASSAGE else _SENTENCE_END.split(text))


def _packed(parts: Iterable[str]) -> Iterator[str]:
    pieces = [""]
    for part in parts:
        for each in textwrap.wrap(part, _LONGEST_PASSAGE) if len(part) > _LONGEST_PASSAGE else [part]:
            if len(pieces[-1]) + len(each) > _USUAL_PASSAGE:
                pieces.append(each)
            else:
                pieces[-1] = f"{pieces[-1]} {each}".strip()
    return (piece for piece in pieces if any(map(str.isalnum, piece)))
