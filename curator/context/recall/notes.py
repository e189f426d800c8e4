"""At most three notes from the record for a message, and usually none. Hooks import this."""

from collections.abc import Callable, Collection
from functools import cache

from curator.context.recall.failed_attempts import failure_in
from curator.context.recall.matching import Match, find_matches
from curator.context.recall.query import read_question
from curator.retrieval.passage import Citation, Passage, quote_of
from curator.retrieval.reader import IndexReader
from curator.text.terms import terms

MOST_NOTES = 3
_LONGEST_NOTE = 700
_NEAR_BEST = 0.7
_HELD = 0.8
_SPEAKERS = {"owner": "User: ", "agent": "Agent: ", "tool": "Error: "}


def recall(
    index: IndexReader,
    message: str,
    threshold: float,
    prompt_text: Callable[[], str] = str,
    told: Collection[tuple[str, int]] = (),
) -> list[Citation]:
    """`prompt_text` gives what the agent can already see, and is called only if there is something to say.

    `told` holds the file (with a transcript's session) and number of every line that this session has had.
    """
    matches = find_matches(read_question(message, index), index)
    if not matches or matches[0].strength < threshold:
        return []
    prompt_lines = cache(lambda: prompt_text().casefold().split("\n"))
    notes: list[Citation] = []
    said: list[frozenset[str]] = []
    # What is skipped makes no room for a weaker note.
    for match in (match for match in matches[:MOST_NOTES] if match.rank >= _NEAR_BEST * matches[0].rank):
        new = [
            passage
            for passage in _within_length(match)
            if (passage.file + passage.session, passage.first) not in told
            and not _is_held(passage, prompt_lines())
        ]
        if match.centre in new and not any(_repeats(match.centre, known) for known in said):
            said.append(frozenset().union(*(passage.terms for passage in new)))
            notes.append(_note(match, new))
    return notes


def _within_length(match: Match) -> list[Passage]:
    """The centre, then what follows it, which is where a cause and its fix tend to be, then what leads up."""
    centre = match.centre
    room, kept = _LONGEST_NOTE - min(len(centre.text), _LONGEST_NOTE), [centre]
    # The reason for a failure is the point of the note, whatever its length.
    kept += [reason] if (reason := failure_in(match)) and reason != centre else []
    others = (passage for passage in match.passages if passage not in kept)
    for passage in sorted(
        others, key=lambda p: abs(p.first - centre.first) * (1 if p.first > centre.first else 2)
    ):
        if (room := room - len(passage.text)) < 0:
            break
        kept.append(passage)
    return sorted(kept, key=lambda passage: passage.order)


def _note(match: Match, passages: list[Passage]) -> Citation:
    centre = match.centre
    wanted = {term for asked in match.matched for term in asked.terms}
    texts = [
        _SPEAKERS.get(passage.speaker, "")
        + (passage.cite_terms(wanted).quote if len(passage.text) > _LONGEST_NOTE else passage.text)
        for passage in passages
    ]
    lead = f"Tried on {centre.day}, did not work. " if failure_in(match) else ""
    title = f"{quote_of(centre.context[-1])}: " if centre.context else ""
    lines = passages[0].first, max(passage.last for passage in passages)
    return centre.cite()._replace(lines=lines, quote=lead + title + " ¶ ".join(texts))


def _is_held(passage: Passage, prompt_lines: list[str]) -> bool:
    # A stem mostly begins its word, so most lines are ruled out without cutting them into terms.
    probe = max(sorted(passage.terms), key=len, default="")[:4]
    starts = [term[:3] for term in passage.terms]
    alike = (
        line
        for line in prompt_lines
        if probe in line and sum(map(line.__contains__, starts)) * 2 >= len(starts)
    )
    return any(_repeats(passage, frozenset(terms(line))) for line in alike)


def _repeats(passage: Passage, known: frozenset[str]) -> bool:
    return len(passage.terms & known) >= _HELD * len(passage.terms)
