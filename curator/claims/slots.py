"""A value of a claim, and what it is the value of."""

from dataclasses import dataclass

from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.roles import (
    MOST_NOUN_WORDS,
    is_field_value,
    is_in_transition,
    is_settled,
    is_telling,
    lead_of,
    noun_of,
    owner_of,
    words_before_bracket,
)
from curator.claims.subjects import (
    Statement,
    Subject,
    is_vague,
    with_heading,
)
from curator.claims.values import Value
from curator.evidence.record import Record


@dataclass(slots=True)
class Slot:
    """A value, and what it is the value of."""

    value: Value
    subject: Subject
    noun: list[Word]
    """What a bare number counts, as in "4 workers"."""
    owner: Word | None
    """The name right before it, as in "Postgres 15"."""
    is_denied: bool
    """ "Never on Fridays" is not overtaken by "on Tuesdays"."""
    lead: str
    """The two words before it, as "leaves at" stands before a time."""
    projects: list[Word]
    """For `Frontend: React 18`, the identifiers in its headings. Each project has a React of its own."""
    reading: Reading
    clause: Clause
    home: list[Word]
    """For a field such as `Base URL:`, which many things have, the heading that says whose it is."""


def slot_of(claim: Claim, reading: Reading, clause: Clause, value: Value, record: Record) -> Slot | None:
    if value.kind == "date" and not clause.kinds & {"deadline", "annual"}:
        return None
    value = _by_column(claim, value)
    start, end = reading.phrase(clause, value.start)
    is_history = clause.has_cue("finished", value.end, value.end + 3) or clause.has_cue("since", start, end)
    if clause.is_question or "condition" in clause.kinds or (is_history and value.kind == "version"):
        return None
    if not is_settled(reading, clause, value) or is_in_transition(clause, value):
        return None
    if value.kind == "number" and " = " in reading.text[value.end : end]:
        # A worked sum.
        return None
    noun, owner = noun_of(reading, clause, value), owner_of(reading, clause, value)
    if value.kind == "number" and not (noun or owner or is_field_value(reading, clause, value)):
        return None
    words = [word for word in clause.words_in(start, end) if "zone" not in word.kinds]
    is_resumed = reading.text[start] in ")）"
    if is_resumed or not any(is_telling(word) and word not in noun for word in words):
        words = words_before_bracket(reading, clause, value.start) + words
    words = [word for word in words if word not in reading.label]
    if value.kind == "version" and owner:
        words = [owner]
    elif reading.label and all("zone" in word.kinds for word in reading.label):
        # "02:00 UTC — log pruning" is about what follows.
        words = clause.words_in(*reading.phrase(clause, reading.label_end + len(" — ")))
    elif reading.label and not (owner and owner.is_name and clause.start):
        words = reading.label + (noun if claim.entry.form == "row" and noun else words)
    elif all(is_vague(word) or word in noun for word in words):
        words = (clause.words_in(0, start) or reading.clauses[0].words_in(0, clause.start))[:4] + words
    words = [word for word in words if word not in noun and "period" not in word.kinds]
    # "90 storefront repos" says what it counts; "4 workers" needs to be told whose.
    is_self_named = len(noun) > 1 and not any(w.is_name for w in words) and not any(map(is_vague, noun[:1]))
    named = noun[:1] if is_self_named and (not words or noun[0].is_name) else with_heading(words, claim)
    # The user goes without saying, unless nothing else is named, as in "the user has 2 children".
    named = [word for word in named if "person" not in word.kinds]
    if not (named := named or [word for word in words if noun and "person" in word.kinds]):
        return None
    is_denied = clause.has_cue("negation", start, value.start)
    is_part = owner and reading.label and owner not in reading.label
    projects = _identifiers_above(claim) if is_part else []
    subject, home = Subject.of(named + noun, record), _home(claim, reading, named, record)
    return Slot(
        value, subject, noun, owner, is_denied, lead_of(reading, value), projects, reading, clause, home
    )


def _home(claim: Claim, reading: Reading, named: list[Word], record: Record) -> list[Word]:
    if not reading.label or any(word.is_name for word in named):
        return []
    is_field = any("attribute" in word.kinds for word in reading.label) and claim.entry.form != "row"
    is_common = not any(is_telling(word) and record.is_distinctive(word.key) for word in reading.label)
    return title_words(claim.entry.context) if is_field or is_common else []


def _identifiers_above(claim: Claim) -> list[Word]:
    titles = (read(title) for title in claim.entry.context if ".md" not in title)
    names = (word for title in titles for word in title.words if word.is_name)
    return [w for w in names if not (w.text.istitle() or w.text.isupper() or any(map(str.isdigit, w.text)))]


def title_words(context: tuple[str, ...]) -> list[Word]:
    """What the innermost heading is about. A file's own title is about everything in it."""
    if not context or ".md" in context[-1]:
        return []
    title = read(context[-1])
    words = title.clauses[0].words_in(*title.phrase(title.clauses[0], 0))
    return [word for word in words if is_telling(word)]


def _by_column(claim: Claim, value: Value) -> Value:
    """A bare number under the heading `Port` is a port."""
    for column, cell in zip(claim.entry.columns, claim.entry.cells, strict=False):
        if value.kind == "number" and cell == value.text and "port" in read(column).kinds:
            return value._replace(kind="port")
    return value


def is_comparable(slot: Slot, value: Value, statement: Statement) -> bool:
    mine, (_, reading, clause) = slot.value, statement
    owner = owner_of(reading, clause, value)
    if slot.owner and owner and owner.key == slot.owner.key and not slot.noun:
        return mine.kind == value.kind or {mine.kind, value.kind} == {"number", "version"}
    if mine.kind in ("port", "version") and value.kind == "number":
        return mine.kind in clause.kinds and not noun_of(reading, clause, value)
    if (mine.kind, mine.unit) != (value.kind, value.unit):
        return False
    if mine.kind != "number":
        return True
    if not slot.noun:
        return not slot.owner and (is_field_value(reading, clause, value) or "change" in clause.kinds)
    noun = noun_of(reading, clause, value)
    if not noun and (is_field_value(reading, clause, value) or "change" in clause.kinds):
        noun = clause.words_in(0, value.start)[-MOST_NOUN_WORDS - 1 :]
    return slot.noun[-1].key in {word.key for word in noun}
