"""Facts that the diaries keep returning to, and that the memory lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.checks._overwritten import overwritten
from curator.checks.check import Audit, Check, Example
from curator.checks.finding import Finding, Fix
from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading, read
from curator.claims.corvin import find_contradiction
from curator.claims.subjects import Statement, Subject
from curator.evidence.passage import Passage
from curator.history.lineage import Lineage, Revision
from curator.text.credentials import MASK
from curator.text.cues import cue_kinds
from curator.text.terms import terms
from curator.workspace.entry import Entry
from curator.workspace.loading import read_file

_FEWEST_DAYS = 3
_MOST_FINDINGS = 5
_RECENT_PASSAGES = 600
_FEWEST_WORDS, _MOST_WORDS = 3, 16
_SAME_FACT, _HELD = 0.85, 0.6
_STANDING = frozenset(["link", "preference", "habit", "rule"])
_PASSING = frozenset(
    {"done", "past", "now", "plan", "open", "broken", "healthy", "partial", "change", "removed", "delta"}
    | {"run", "passed", "mishap", "routine", "errand", "day_offset", "status"}
)


class _Fact(NamedTuple):
    text: str
    mentions: list[Statement]
    """One for each day, latest first."""


def _run(audit: Audit) -> Iterator[Finding]:
    yield from overwritten(audit)
    memory = next((file for file in audit.workspace.static if file.role == "memory"), None)
    if memory is None:
        return
    for fact in sorted(_recurring(audit), key=lambda fact: -len(fact.mentions))[:_MOST_FINDINGS]:
        # The first mention names the finding, so that one more mention does not make it a new one.
        first = fact.mentions[-1]
        message = f"The diaries say this on {len(fact.mentions)} days, and {memory.name} does not hold it."
        evidence = tuple(each.cite() for each in fact.mentions[:_FEWEST_DAYS])
        fix = Fix("promote", f"- {fact.text}", memory.name)
        yield Finding("missing", _as_entry(first.passage, _text_of(first)), "medium", message, evidence, fix)


def _recurring(audit: Audit) -> Iterator[_Fact]:
    held: list[frozenset[str]] = []
    for statement in _standing_statements(audit):
        subject = Subject.of(statement.clause.words, audit.index)
        if not any(audit.index.is_distinctive(word.key) for word in subject.words):
            continue
        mentions = _mentions(statement, subject, audit)
        # The same words day after day are a template or a job's output.
        if (
            len(mentions) < _FEWEST_DAYS
            or len({each.passage.text for each in mentions}) * 2 <= len(mentions) > _FEWEST_DAYS
        ):
            continue
        held = held or _held_or_retired(audit)
        if any(subject.share_in(known) >= _HELD for known in held):
            continue
        held.append(statement.terms)
        plainest = min(
            (each for each in mentions if _is_standing(each.reading, each.clause)),
            key=lambda each: len(_text_of(each)),
            default=statement,
        )
        if not find_contradiction(_as_claim(mentions[0].passage, _text_of(plainest)), audit.index):
            yield _Fact(_text_of(plainest), mentions)


def _standing_statements(audit: Audit) -> Iterator[Statement]:
    for passage in audit.index.latest(_RECENT_PASSAGES):
        if passage.form in ("item", "paragraph", "field") and cue_kinds(passage.text) & _STANDING:
            reading = read(passage.text)
            statements = (Statement(passage, reading, c) for c in reading.clauses if _is_standing(reading, c))
            yield from (each for each in statements if each.asserts(each.clause.start))


def _is_standing(reading: Reading, clause: Clause) -> bool:
    text = reading.text[clause.start : clause.end]
    is_specific = (
        bool(clause.values) or "preference" in clause.kinds or any(word.is_name for word in clause.words)
    )
    is_timeless = not clause.kinds & _PASSING and not any(value.kind == "date" for value in clause.values)
    is_sentence = (
        _FEWEST_WORDS <= len(clause.words) <= _MOST_WORDS and MASK not in text and not clause.is_question
    )
    return bool(clause.kinds & _STANDING) and is_specific and is_timeless and is_sentence


def _mentions(statement: Statement, subject: Subject, audit: Audit) -> list[Statement]:
    values = {value.key for value in statement.clause.values}
    by_day = {}
    for other, _ in subject.statements(audit.index, _SAME_FACT):
        agrees = values <= {value.key for value in other.clause.values}
        agrees = agrees and ("negation" in other.clause.kinds) == ("negation" in statement.clause.kinds)
        if other.passage.is_diary and agrees and subject.share_in(other.terms) >= _SAME_FACT:
            by_day[other.passage.day] = other
    return list(by_day.values())


def _held_or_retired(audit: Audit) -> list[frozenset[str]]:
    """The terms of each entry that the static files hold, or that someone took out of them."""
    texts = [" ".join((*claim.entry.context[-1:], claim.entry.body)) for claim in audit.claims]
    texts += audit.history.departed
    texts += [line for file in audit.workspace.archives for line in read_file(file).text.split("\n")]
    return [frozenset(terms(text)) for text in texts]


def _text_of(statement: Statement) -> str:
    return statement.reading.text[statement.clause.start : statement.clause.end].strip(" ;；")


def _as_entry(passage: Passage, text: str) -> Entry:
    return Entry(passage.file, passage.first, passage.last, "paragraph", text, text, end=passage.last)


def _as_claim(passage: Passage, text: str) -> Claim:
    lineage = Lineage((Revision(passage.day, "", text, "added"),) * 2, passage.day)
    return Claim(_as_entry(passage, text), "memory", lineage, "fact", passage.day, None, read(text).kinds)


def _example(title: str, memory: str, *notes: str, fixed: str = "") -> Example:
    days: dict[str, dict[str, str | None]] = {"2026-03-01": {"MEMORY.md": memory}}
    for number, note in enumerate(notes, 2):
        days[f"2026-03-0{number}"] = {f"memory/2026-03-0{number}.md": f"- {note}\n"}
    return Example(title, days, fixed, fixed)


_NOTES = ("The Larkspur depot opens at 06:30 on weekdays.",) * 3
_BUSY = tuple(
    f"{lead} {note}" for lead, note in zip(("Rang them.", "Asked again.", "Forgot it."), _NOTES, strict=True)
)

CHECK = Check(
    name="missing",
    summary="does not exist, though the diaries keep returning to the fact",
    explanation=(
        "An agent that writes the same thing down again and again has had to find it out again and again. "
        "This check reports a standing fact, with a name or a value in it, that the diaries give on three "
        "days or more, lately among them, and that no static file holds. The fix adds the diary's own "
        "sentence to the memory file.\n\n"
        "Statuses, routine output and facts that a later note overtakes are left alone. So is a fact that "
        "was archived or lately deleted from the memory. At most five are reported at a time.\n\n"
        "It also reports a file that an agent replaced with its curated view. The fix puts the entries and "
        "credentials that were lost back in their places, from the last snapshot or commit."
    ),
    run=_run,
    examples=(
        _example("Looked up three times", "- Be brief.\n", *_BUSY, fixed="Larkspur depot opens at 06:30"),
        _example("The memory holds it", "- Larkspur depot: opens 06:30, weekdays\n", *_BUSY),
        _example("A routine report", "- Be brief.\n", *["The Larkspur sync ran fine at 06:30."] * 3),
    ),
)
