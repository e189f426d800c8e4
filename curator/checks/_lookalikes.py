"""Entries that share most of their words and still say different things."""

from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from curator.checks._likeness import Piece, Wording, pieces_of, presence, terms_of
from curator.claims.clauses import read
from curator.text.cues import cue_table
from curator.text.dates import find_dates
from curator.workspace.dating import leading_date

_OPPOSED_STATES = (("open", "done"), ("broken", "healthy"), ("removed", "healthy"))
_NO_SUBJECT = frozenset(
    [
        "general",
        "rule",
        "preference",
        "lesson",
        "decision",
        "plan",
        "open",
        "status",
        "past",
        "snapshot",
        "day_offset",
    ]
)
_OPENS_PREDICATE = frozenset(["link", "done", "healthy", "broken", "removed", "open"])
_FEW_WORDS = 4
_SHORT = 11
_SAME_FRAME = 0.6
_LONGEST_SUBJECT = 3


def differs(copy: Wording, other: Wording) -> bool:
    """Whether `copy` is about something else than `other`, or says something else about it."""
    tests = (
        _other_row,
        _other_file,
        _other_day,
        _other_value,
        _other_name,
        _other_polarity,
        _fills_same_frame,
        _other_subject,
    )
    return any(test(copy, other) for test in tests)


def missing(copy: Wording, other: Wording) -> list[Piece]:
    known = other.terms | other.context
    return [piece for piece in copy.pieces if presence(piece, known) < (1 if piece.is_name else 0.5)]


def _other_row(copy: Wording, other: Wording) -> bool:
    mine, theirs = copy.claim.entry, other.claim.entry
    if mine.columns and mine.columns == theirs.columns:
        return mine.cells != theirs.cells or mine.headings != theirs.headings
    # Elsewhere the same cells mean little without the names of their columns.
    return bool(mine.cells) and len(set(mine.cells)) < len(mine.cells)


def _other_file(copy: Wording, other: Wording) -> bool:
    """Two lines of a list of files describe two files, even where one mentions the other."""
    mine, theirs = ([word.key for word in each.reading.label] for each in (copy, other))
    return mine != theirs and all(len(keys) == 1 and "." in keys[0] for keys in (mine, theirs))


def _other_day(copy: Wording, other: Wording) -> bool:
    """A line of a timeline repeats only a line about the same day."""
    mine, theirs = (leading_date(each.claim.entry.body, copy.claim.written) for each in (copy, other))
    if mine or (theirs and other.claim.entry.form != "row"):
        return mine != theirs
    days = {each.claim.dated for each in (copy, other) if each.claim.kind == "event"}
    return len(days - {None}) > 1 and copy.size < _SHORT


def _other_value(copy: Wording, other: Wording) -> bool:
    mine, theirs = ({(v.kind, v.unit, v.key) for v in each.reading.values} for each in (copy, other))
    return bool({value[:2] for value in mine - theirs} & {value[:2] for value in theirs - mine})


def _other_name(copy: Wording, other: Wording) -> bool:
    mine, theirs = ({w.key for w in each.reading.words if "variant" in w.kinds} for each in (copy, other))
    if mine - other.terms - other.context or (theirs - copy.terms - copy.context and other.size < _SHORT):
        return True
    if copy.size >= _SHORT:
        return False
    return all(any(piece.is_name for piece in missing(a, b)) for a, b in ((copy, other), (other, copy)))


def _other_polarity(copy: Wording, other: Wording) -> bool:
    for one, two in ((copy, other), (other, copy)):
        mine, theirs = one.claim.cues, two.claim.cues
        if any(a in mine and b in theirs and a not in theirs and b not in mine for a, b in _OPPOSED_STATES):
            return True
    signs, other_signs = _signs(copy), _signs(other)
    if any(-sign in other_signs - signs for sign in signs - other_signs):
        return True
    denied, other_denied = _denied(copy), _denied(other)
    if denied and not other_denied:
        return copy.size < _SHORT or bool(denied & other.terms)
    asserted, other_asserted = _asserted(copy), _asserted(other)
    return bool(
        (denied - asserted) & (other_asserted - other_denied)
        or (other_denied - other_asserted) & (asserted - denied)
    )


def _signs(wording: Wording) -> set[int]:
    text, table = wording.reading.text.lower(), cue_table("opposite")
    cues = (cue for clause in wording.reading.clauses for cue in clause.cues_of("opposite"))
    return {table.get(text[cue.start : cue.end], 0) for cue in cues}


def _denied_pieces(wording: Wording) -> set[Piece]:
    """The word after each denial."""
    found = set()
    for clause in wording.reading.clauses:
        for cue in clause.cues:
            if cue.kinds & {"negation", "ceased"} or (
                "rule" in cue.kinds and _starts_with_denial(wording, cue.start, cue.end)
            ):
                found.update([piece for piece in wording.pieces if cue.end <= piece.start < clause.end][:1])
    return found


def _starts_with_denial(wording: Wording, start: int, end: int) -> bool:
    """A phrase such as "do not" hides the denial inside it."""
    return any("negation" in read(word).kinds for word in wording.reading.text[start:end].split())


def _denied(wording: Wording) -> set[str]:
    return {piece.key for piece in _denied_pieces(wording)}


def _asserted(wording: Wording) -> set[str]:
    denied = _denied_pieces(wording)
    return {piece.key for piece in wording.pieces if piece not in denied}


def _fills_same_frame(copy: Wording, other: Wording) -> bool:
    """One sentence with another word in one of its slots, or with two words changed round."""
    mine, theirs = ([piece.key for piece in each.pieces] for each in (copy, other))
    if len(mine) == len(theirs) and sorted(mine) == sorted(theirs) and mine != theirs:
        if _without_adverbs(copy) == _without_adverbs(other):
            return False
        return (
            Levenshtein.normalized_similarity(mine, theirs) >= 0.5 or {"source", "target"} <= copy.claim.cues
        )
    if Levenshtein.normalized_similarity(mine, theirs[: len(mine) + 2]) < _SAME_FRAME:
        return False
    lost, gained = set(missing(copy, other)), set(missing(other, copy))
    changes = (step for step in Levenshtein.editops(mine, theirs) if step.tag == "replace")
    swaps = ((copy.pieces[step.src_pos], other.pieces[step.dest_pos]) for step in changes)
    return any(old in lost and new in gained and old.key.isdigit() == new.key.isdigit() for old, new in swaps)


def _without_adverbs(wording: Wording) -> list[str]:
    """How often a thing happens can be said anywhere in the sentence."""
    moving = {cue.start for clause in wording.reading.clauses for cue in clause.cues_of("habit")}
    return [piece.key for piece in wording.pieces if piece.start not in moving]


def _other_subject(copy: Wording, other: Wording) -> bool:
    """A line such as `Status: live` takes its subject from its heading."""
    mine, theirs = copy.claim.entry.context, other.claim.entry.context
    subjects = [
        [title for title in a if title not in b and names_subject(title)]
        for a, b in ((mine, theirs), (theirs, mine))
    ]
    if not subjects[0]:
        return False
    is_mentioned = (
        all(presence(piece, each.terms | each.context) for piece in pieces_of(title))
        for titles, each in zip(subjects, (other, copy), strict=True)
        for title in titles
    )
    return not any(is_mentioned) and _lacks_subject(copy, other, bool(subjects[1]))


@lru_cache(maxsize=1024)
def names_subject(title: str) -> bool:
    reading = read(title)
    undated = title
    for day in find_dates(title):
        undated = undated.replace(title[day.start : day.end], "")
    size = sum(piece.size for piece in pieces_of(undated))
    generic = sum(not cue.kinds.isdisjoint(_NO_SUBJECT) for clause in reading.clauses for cue in clause.cues)
    return size > 0 and (not generic or size - generic >= _LONGEST_SUBJECT)


def _lacks_subject(copy: Wording, other: Wording, both_headed: bool) -> bool:
    label, other_label = (pieces_of(each.reading.text[: each.reading.label_end]) for each in (copy, other))
    if label and terms_of(label) == terms_of(other_label) and sum(piece.size for piece in label) <= 2:
        return not any(piece.is_name for piece in label)
    text, first = copy.reading.text, copy.pieces[0].start
    opening = (
        cue for cue in copy.reading.clauses[0].cues if cue.start <= first and text[cue.start].isalpha()
    )
    return both_headed and (copy.size < _FEW_WORDS or any(cue.kinds & _OPENS_PREDICATE for cue in opening))
