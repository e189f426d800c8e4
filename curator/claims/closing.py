"""An open task, a blocker or a fault against the record's word that it is over."""

from collections.abc import Iterator
from itertools import pairwise

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Reading, Word, read
from curator.claims.roles import bracket_at
from curator.claims.subjects import (
    Statement,
    Subject,
    is_other_variant,
    is_vague,
    known_terms,
    span_terms,
    with_heading,
)
from curator.claims.tasks import awaited_in, faulty_in, open_clause, task_in
from curator.claims.timing import timing
from curator.evidence.record import Record
from curator.text.cues import Cue, cue_table
from curator.text.terms import terms

_NAMED, _FULLY_NAMED = 0.7, 0.9
_ONLY_THAT, _MOSTLY_THAT = 0.4, 0.7
_MOST_SUBJECT_WORDS = 14
_IN_CLAUSE = 0.5
_FEW_WORDS = 4
_MOST_TICKS = 2


def find_closing(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading, known = read(claim.entry.body), known_terms(claim)
    if awaited := awaited_in(claim, reading):
        is_fault, verb, words = False, None, awaited
    elif faulty := faulty_in(claim, reading):
        is_fault, verb, words = True, None, faulty
    elif clause := open_clause(claim, reading):
        is_fault = "broken" in clause.kinds and "open" not in clause.kinds
        verb, words = task_in(claim, reading, clause)
    else:
        return
    if is_fault:
        # Whoever reports the repair leaves out an aside, and a word such as "service".
        core = [w for w in words if "kind" not in w.kinds and bracket_at(reading, w.start) is None]
        words = core or words
    if not (words := with_heading(words[:_MOST_SUBJECT_WORDS], claim)):
        return
    subject = Subject.of(words, record)
    if not any(word.is_name or record.is_distinctive(word.key) for word in words):
        return
    if len(words) == 1 and not (
        words[0].is_name or words[0].text[0].isupper() or is_fault or verb or awaited
    ):
        return
    is_work = (verb or "plan" in reading.kinds) and reading.kinds.isdisjoint({"approval", "obstacle"})
    known |= {word.key for word in words}
    for statement, share in subject.statements(record, _FULLY_NAMED if awaited else _NAMED):
        when = timing(statement.passage, claim)
        if when == "earlier":
            return
        if is_other_variant(statement, known):
            continue
        unfinished = {"open", "broken", "hindered"} if awaited else {"open", "broken"}
        unfinished |= reading.kinds & {"removed"}
        # Under the subject's heading, "still failing" is about it; a sentence with its own subject is not.
        is_about_it = subject.share_in(statement.terms) > 0 or len(statement.clause.words) <= _FEW_WORDS
        if is_about_it and statement.clause.kinds & unfinished and "repaired" not in statement.clause.kinds:
            # The latest word is that it is still open.
            return
        if subject.share_in(statement.terms) < _IN_CLAUSE or not _reports_done(
            statement, verb, is_fault, subject
        ):
            continue
        if _is_approval(statement) and is_work:
            continue
        if not _marks_it(statement, subject, verb, known, record):
            continue
        is_fully_named = share >= _FULLY_NAMED and (len(words) > 1 or is_fault or " " in words[0].key)
        if Subject.of(_about(statement, subject), record).share_in(known) < _ONLY_THAT and not is_fully_named:
            continue
        is_sure = when == "later" and is_fully_named and statement.passage.dated
        # A line that is open only by its heading, and names no deed, may be a standing project.
        is_task = bool(verb or awaited or is_fault or reading.kinds & {"open", "broken", "yet"})
        is_fair = is_fully_named or (
            is_task and when == "later" and subject.share_in(statement.terms) >= _NAMED
        )
        what = "this is fixed" if is_fault or "repaired" in statement.clause.kinds else "this is done"
        confidence: Confidence = "high" if is_sure else "medium" if is_fair else "low"
        yield Contradiction("closed", confidence, f"A later note says that {what}.", statement.cite())
        return


def _is_approval(statement: Statement) -> bool:
    """Work that is approved has yet to be done."""
    cues = (cue for cue in statement.clause.cues_of("done") if statement.reading.text[cue.start].isalpha())
    return "approval" in statement.clause.kinds and all("approval" in cue.kinds for cue in cues)


def _marks_it(
    statement: Statement, subject: Subject, verb: Word | None, known: frozenset[str], record: Record
) -> bool:
    """Agents tick nearly every line. A tick that no verb explains must stand by the task, and little else."""
    passage, reading, clause = statement
    cues = [cue for cue in clause.cues if cue.kinds & {"done", "repaired"}]
    ticks = [cue for cue in cues if not reading.text[cue.start].isalpha()]
    about = _about(statement, subject)
    if len(ticks) > _MOST_TICKS:
        # A list that has run together into one line.
        return False
    if not ticks or any(cue not in ticks and _stands_by(statement, cue, subject) for cue in cues):
        return True
    if verb and verb.key not in statement.terms:
        # `✅ Ready` and `✅ Good` grade a thing, and do not say what was done with it.
        beside = clause.words_in(*reading.phrase(clause, ticks[0].start))
        if any(word not in about for word in beside):
            return False
    first_cell = clause.words_in(0, reading.text.find("|")) if passage.form == "row" else []
    is_named = subject.share_in(frozenset(term for word in about for term in word.terms)) >= _FULLY_NAMED
    return is_named and Subject.of(first_cell + about, record).share_in(known) >= _MOSTLY_THAT


def _reports_done(statement: Statement, verb: Word | None, is_fault: bool, subject: Subject) -> bool:
    _, reading, clause = statement
    shares = (value for value in clause.values if value.unit == "%" and value.key != "100")
    if "partial" in clause.kinds or any(clause.has_cue("finished", v.end, v.end + 12) for v in shares):
        return False
    for cue in clause.cues_of("repaired" if is_fault else "done"):
        fits = not verb or bool(cue.kinds & {"finished", "repaired"}) or _is_form_of(verb, reading, cue)
        fits = fits and not _has_other_object(statement, cue, verb, subject)
        if fits and _stands_by(statement, cue, subject) and statement.asserts(cue.start):
            # "✅ Decided to migrate next month" finishes nothing.
            return statement.clause.asserts(
                max((word.start for word in _about(statement, subject)), default=0)
            )
    if verb is None:
        # Chinese marks what is done with a particle before the task's own words.
        marks = clause.cues_of("perfect") if not is_fault else []
        return any(statement.asserts(clause.end) and _is_all_after(statement, cue, subject) for cue in marks)
    spans = [(word.start, word.end) for word in clause.words] + [(cue.start, cue.end) for cue in clause.cues]
    past = [
        start
        for start, end in spans
        if reading.text[start:end].endswith("ed") and terms(reading.text[start:end]) == [verb.key]
    ]
    keys = {word.key for word in subject.words}
    past += [
        cue.start
        for cue in clause.cues_of("did")
        if _is_form_of(verb, reading, cue)
        and not _has_other_object(statement, cue, verb, subject)
        and keys.issuperset(word.key for word in clause.words_in(cue.end, clause.end)[:1])
    ]
    return any(statement.asserts(start) for start in past)


def _has_other_object(statement: Statement, cue: Cue, verb: Word | None, subject: Subject) -> bool:
    """Neither "finished comparing kettles" nor "sent a note about the kettle" buys one."""
    _, reading, clause = statement
    if "repaired" in cue.kinds or not reading.text[cue.start].isalpha():
        return False
    keys = {word.key for word in (*subject.words, verb) if word}
    after = clause.words_in(cue.end, reading.phrase(clause, cue.start)[1])
    if verb and after and after[0].text.endswith("ing") and after[0].key not in keys:
        return True
    is_compound = len(after) > 2 and all(b.start - a.end == 1 for a, b in pairwise(after[:3]))
    if is_compound and keys == {after[0].key}:
        # The Grafana docs viewer is not Grafana.
        return True
    # A stranger, then a function word, then a part of the task that was not named before.
    return any(
        word.key not in keys
        and not is_vague(word)
        and following.start - word.end > 1
        and following.key in keys - {each.key for each in clause.words_in(0, word.start)}
        for word, following in pairwise(after)
    )


def _is_all_after(statement: Statement, cue: Cue, subject: Subject) -> bool:
    after = statement.clause.words_in(cue.end, statement.reading.phrase(statement.clause, cue.start)[1])
    return [word.key for word in after] == [word.key for word in subject.words]


def _is_form_of(verb: Word, reading: Reading, cue: Cue) -> bool:
    said, forms = reading.text[cue.start : cue.end].lower(), cue_table("verb")
    return verb.key in terms(said) or forms.get(said, 0) == forms.get(verb.text.lower())


def _stands_by(statement: Statement, cue: Cue, subject: Subject) -> bool:
    """A tick, a label or a cell speaks for its whole line; a word in a sentence only for its own phrase."""
    _, reading, clause = statement
    start, end = reading.phrase(clause, cue.start)
    is_stamp = reading.text.startswith(": ", cue.end) and any(
        value.kind == "date" and value.start == cue.end + 2 for value in clause.values
    )
    if is_stamp and "finished" not in cue.kinds:
        # `Created: 2026-03-01` dates the note.
        return False
    if not clause.words_in(start, end) or not reading.text[cue.start].isalpha():
        return True
    return subject.share_in(span_terms(reading.text, start, end)) >= 0.5


def _about(statement: Statement, subject: Subject) -> list[Word]:
    """The words of the phrases that name the subject."""
    _, reading, clause = statement
    keys = {word.key for word in subject.words}
    spans = {reading.phrase(clause, word.start) for word in clause.words if word.key in keys}
    return [word for span in sorted(spans) for word in clause.words_in(*span)]
