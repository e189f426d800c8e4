"""How a clause says that one thing took the place of another."""

from typing import NamedTuple

from curator.claims.clauses import Clause, Reading, Word
from curator.claims.subjects import Statement
from curator.text.cues import Cue

MOST_NAME_WORDS = 8


class Swap(NamedTuple):
    topic: list[Word]
    old: list[Word]
    """Empty when the clause only says what the new thing is."""
    new: list[Word]
    is_move: bool = True
    """False when it only states the new thing."""


def swap_in(statement: Statement) -> Swap | None:
    _, reading, clause = statement
    # A wording that names the old thing says most.
    for cue in sorted(clause.cues, key=lambda cue: "displacing" not in cue.kinds):
        swap = _swap_at(reading, clause, cue)
        if swap and 0 < len(swap.new) <= MOST_NAME_WORDS and statement.asserts(swap.new[0].start):
            return swap._replace(topic=[word for word in swap.topic if "change" not in word.kinds])
    return None


def restatement(statement: Statement, entry: Reading) -> Swap | None:
    """Where there can be only one, such as a home or a time zone, naming another is a change."""
    _, reading, clause = statement
    said = {entry.text[cue.start : cue.end].lower() for cue in entry.clauses[0].cues_of("sole")}
    for cue in clause.cues_of("sole"):
        if "liking" in cue.kinds or reading.text[cue.start : cue.end].lower() not in said:
            continue
        new = _name_after(clause, cue.end, clause.end)
        is_given = new and (
            "link" in cue.kinds
            or cue.end == reading.label_end
            or clause.has_cue("link", cue.end, new[0].start)
        )
        if is_given and not clause.kinds & {"past", "also"} and statement.asserts(new[0].start):
            return Swap(clause.words_in(clause.start, cue.end), [], new, is_move=False)
    mine, theirs = equation(entry, entry.clauses[0]), equation(reading, clause)
    if mine and theirs and statement.asserts(theirs.new[0].start):
        # "The default shell is slow" names no other shell.
        are_names = all(each.new[0].is_name or each.new[0].text[0].isupper() for each in (mine, theirs))
        is_same_role = {word.key for word in mine.topic} == {word.key for word in theirs.topic}
        if is_same_role and (are_names or (theirs.is_move and "liking" in clause.kinds)):
            return theirs
    return None


def equation(reading: Reading, clause: Clause) -> Swap | None:
    """ "Our accountant is Beatrix": a role that one thing fills, and nothing after that thing's name."""
    if clause.kinds & {"past", "also", "negation"}:
        return None
    if clause.has_cue("sole", 0, reading.label_end) and not clause.values:
        name = clause.words_in(reading.label_end, reading.phrase(clause, reading.label_end + 2)[1])
        return Swap(reading.label, [], name, is_move=False) if name else None
    if not clause.kinds >= {"copula", "article"}:
        return None
    verb = clause.cues_of("copula")[0]
    start, end = reading.phrase(clause, verb.start)
    role, name = clause.words_in(start, verb.start), _name_after(clause, verb.end, end)
    if not (role and name and clause.has_cue("article", start, role[0].start)):
        return None
    is_whole = name == clause.words_in(verb.end, end) and not clause.values
    is_whole = is_whole and not any("nationality" in word.kinds for word in name)
    is_direct = all("change" in cue.kinds for cue in clause.cues if verb.end < cue.end < name[0].start)
    role = [word for word in role if "person" not in word.kinds]
    return Swap(role, [], name, "change" in clause.kinds) if is_whole and is_direct else None


def _swap_at(reading: Reading, clause: Clause, cue: Cue) -> Swap | None:
    start, end = reading.phrase(clause, cue.start)
    after = _name_after(clause, cue.end, end)
    label = reading.label if reading.label_end <= start else []
    earlier = [each for each in clause.cues if start <= each.start and each.end <= cue.start]
    if "displacing" in cue.kinds:
        before = _name_before(clause, start, cue.start)
        return Swap(label + [w for w in clause.words_in(start, cue.start) if w not in before], after, before)
    if "arriving" in cue.kinds and (
        verb := next((each for each in earlier if "leaving" in each.kinds), None)
    ):
        return Swap(label + clause.words_in(start, verb.start), clause.words_in(verb.end, cue.start), after)
    if "agent" in cue.kinds and (verb := next((each for each in earlier if "replacing" in each.kinds), None)):
        return Swap(label, clause.words_in(verb.end, cue.start) or clause.words_in(start, verb.start), after)
    # An arrow alone may be a pipeline, a ranking or a link.
    verbs = [
        each
        for each in clause.cues_of("change")
        if reading.text[each.start].isalpha()
        and (
            each.start <= cue.start
            or (not reading.text[cue.start].isalpha() and "displacing" not in each.kinds)
        )
    ]
    if "target" not in cue.kinds or not any(
        verb.start >= start or not reading.text[cue.start].isalpha() for verb in verbs
    ):
        return None
    if source := next((each for each in reversed(earlier) if "source" in each.kinds), None):
        return Swap(
            label + clause.words_in(start, source.start), clause.words_in(source.end, cue.start), after
        )
    if verb := next((each for each in earlier if "renaming" in each.kinds), None):
        return Swap(label, clause.words_in(verb.end, cue.start) or clause.words_in(start, verb.start), after)
    if not reading.text[cue.start].isalpha():
        old = _name_before(clause, start, cue.start)
        return Swap([word for word in clause.words_in(0, cue.start) if word not in old], old, after)
    if (
        "glue" in cue.kinds
        and "change" in cue.kinds
        and not clause.has_cue("link", cue.start - 5, cue.end + 12)
    ):
        # "Now" is a change only in "is now" or "now uses".
        return None
    return Swap(label + clause.words_in(start, cue.start), [], after)


def _name_after(clause: Clause, start: int, end: int) -> list[Word]:
    """The first unbroken run of words, unless a value comes first."""
    run: list[Word] = []
    for word in clause.words_in(start, end):
        if run and word.start - run[-1].end > 1:
            break
        run.append(word)
    return [] if run and any(start <= value.start < run[0].start for value in clause.values) else run


def _name_before(clause: Clause, start: int, end: int) -> list[Word]:
    run: list[Word] = []
    for word in reversed(clause.words_in(start, end)):
        if run and run[0].start - word.end > 1:
            break
        run.insert(0, word)
    return run
