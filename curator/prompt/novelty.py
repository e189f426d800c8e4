"""Whether a claim is new, or the memory or the record holds it already."""

from collections.abc import Iterable, Iterator

from curator.claims.clauses import Reading, read
from curator.claims.subjects import Subject, span_terms
from curator.evidence.passage import Citation, Passage, quote_of
from curator.evidence.record import Record
from curator.text.cues import cue_table
from curator.text.plain import plain
from curator.text.terms import terms
from curator.workspace.entry import Entry

_SAME = 0.75
_MOST_EVIDENCE = 3
_POLARITIES = (("negation",), ("removed", "ceased"), ("open", "plan"), ("broken",))


def earlier_records(
    text: str, entries: Iterable[Entry], record: Record | None, weights: Record
) -> list[Citation]:
    """Where the claim was made before, memory first. Empty when any clause of it is new.

    `record` is None to ask only whether the memory holds it.
    """
    reading = read(plain(text))
    held = [
        (entry, span_terms(whole := " ".join((*entry.context[-1:], entry.body)), 0, len(whole)))
        for entry in entries
    ]
    found: dict[Citation, None] = {}
    for clause in (clause for clause in reading.clauses if clause.words):
        claim = read(reading.text[clause.start : clause.end].strip())
        subject = Subject.of(claim.words or clause.words, weights)
        in_memory = (
            Citation(entry.file, (entry.first, entry.last), quote_of(entry.body), None)
            for entry, known in held
            if subject.share_in(known) >= _SAME and _says_the_same(claim, read(entry.body), known)
        )
        in_record = _in_record(claim, subject, record) if record else ()
        if not (places := [*in_memory, *(passage.cite() for passage in in_record)]):
            return []
        found |= dict.fromkeys(places)
    return list(found)[:_MOST_EVIDENCE]


def _in_record(claim: Reading, subject: Subject, record: Record) -> list[Passage]:
    """Earliest first."""
    return list(_repeating(claim, subject, record))[::-1]


def _repeating(claim: Reading, subject: Subject, record: Record) -> Iterator[Passage]:
    for statement, _ in subject.statements(record, _SAME):
        passage = statement.passage
        if _says_the_same(claim, statement.reading, passage.terms | passage.context_terms):
            yield passage


def _shares_verb(claim: Reading, other: Reading) -> bool:
    """Whether the other has some form of the verb with which the claim reports a deed."""
    forms = cue_table("verb")

    def verbs(reading: Reading, kind: str) -> set[int | str]:
        cues = (cue for clause in reading.clauses for cue in clause.cues_of(kind))
        said = [reading.text[cue.start : cue.end].lower() for cue in cues]
        return {forms[word] for word in said if word in forms} | set(terms(" ".join(said)))

    theirs = verbs(other, "verb") | set(terms(other.text))
    return not verbs(claim, "done").isdisjoint(theirs)


def _says_the_same(claim: Reading, other: Reading, known: frozenset[str]) -> bool:
    """Another value, another name or the opposite outcome is news."""
    if {value.key for value in claim.values if value.kind != "date"} - {value.key for value in other.values}:
        return False
    if any(word.is_name and word.key not in known and " " not in word.key for word in claim.words):
        return False
    keys = {word.key for word in claim.words}
    nearest = max(other.clauses, key=lambda clause: len(keys & {word.key for word in clause.words}))
    if "done" in other.kinds - claim.kinds and not keys <= known and not _shares_verb(other, claim):
        # "Rejected" for "approved": the one word that differs is the outcome.
        return False
    is_reported_done = "done" not in claim.kinds or "done" in other.kinds
    # "Is paid for" says what "we pay for" says, and reports no deed.
    is_reported_done = is_reported_done or ("link" in claim.kinds and _shares_verb(claim, other))
    return (
        is_reported_done
        and not nearest.is_question
        and all(claim.kinds.isdisjoint(kinds) == nearest.kinds.isdisjoint(kinds) for kinds in _POLARITIES)
    )
