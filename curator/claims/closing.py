"""An open task, a blocker or a fault against the record's word that it is over."""

from collections.abc import Iterator
from itertools import pairwise

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.roles import bracket_at, words_before_bracket
from curator.claims.subjects import (
    Statement,
    Subject,
    is_other_variant,
    is_vague,
    kinds_above,
    known_terms,
    span_terms,
    with_heading,
)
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
    if awaited := _awaited(claim, reading):
        is_fault, verb, words = False, None, awaited
    elif faulty := _faulty(claim, reading):
        is_fault, verb, words = True, None, faulty
    elif clause := _open_clause(claim, reading):
        is_fault = "broken" in clause.kinds and "open" not in clause.kinds
        verb, words = _task(claim, reading, clause)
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


def _awaited(claim: Claim, reading: Reading) -> list[Word]:
    """What "can't deploy until the key is renewed" and "the release is blocked by the audit" wait for."""
    clause = reading.clauses[0]
    if claim.kind in ("rule", "event", "preference") or reading.kinds & {"habit", "repaired"}:
        return []
    for cue in clause.cues:
        is_until = "until" in cue.kinds and any(
            clause.has_cue(kind, 0, cue.start) for kind in ("hindered", "open")
        )
        if "finished" in cue.kinds:
            break
        if (is_until or "obstacle" in cue.kinds) and clause.words_in(0, cue.start) and not reading.label:
            return clause.words_in(cue.end, reading.phrase(clause, cue.start)[1])
    return []


def _faulty(claim: Claim, reading: Reading) -> list[Word]:
    """The names in "Bug: the exportCsv button does nothing in Safari". The rest is the symptom."""
    clause = reading.clauses[0]
    is_open = claim.kind not in ("rule", "event") and reading.kinds.isdisjoint({"done", "because"})
    if not (is_open and clause.has_cue("defect", 0, reading.label_end)):
        return []
    return [word for word in clause.words_in(reading.label_end, clause.end) if word.is_name]


def _open_clause(claim: Claim, reading: Reading) -> Clause | None:
    if claim.kind in ("rule", "event", "preference") or claim.entry.form == "code":
        return None
    first = reading.clauses[0]
    if claim.entry.body.startswith("[ ]"):
        return first
    denial = next(iter(first.cues_of("negation")), None) if "yet" in first.kinds else None
    if denial and first.has_cue("done", denial.end, first.end) and "condition" not in first.kinds:
        # "Grafana is not installed yet."
        return first
    if reading.kinds & {"finished", "repaired"}:
        return None
    for clause in reading.clauses:
        cues = (cue for cue in clause.cues if cue.kinds & {"open", "broken"})
        stated = (
            cue for cue in cues if not clause.has_cue("condition", 0, reading.phrase(clause, cue.start)[1])
        )
        if not clause.is_question and any(_is_predicate(reading, clause, cue) for cue in stated):
            return clause
    is_listed = "open" in kinds_above(claim.entry.context) or (claim.kind == "plan" and _numbered_row(claim))
    is_task = reading.kinds.isdisjoint({"done", "henceforth"}) and not _is_field(claim, reading)
    return first if is_listed and is_task else None


def _is_field(claim: Claim, reading: Reading) -> bool:
    """`Effort: 2 hours`, `Written by: Noor` and "see the wiki" describe tasks, and are none."""
    clause, edge = reading.clauses[0], reading.label_end
    is_remark = clause.has_cue("agent", edge - len("by"), edge) or clause.has_cue(
        "pointer", 0, len("see also")
    )
    is_stamp = any(value.kind == "date" and value.start == edge + 2 for value in clause.values)
    if is_remark or (edge and is_stamp and claim.entry.form != "row"):
        return True
    rest = [word for word in reading.words if word not in reading.label]
    is_plain_label = 0 < len(reading.label) <= 2 and not any(word.is_name for word in reading.label)
    return is_plain_label and claim.entry.form != "row" and len(rest) < 2 and not any(w.is_name for w in rest)


def _numbered_row(claim: Claim) -> list[Word]:
    """The cell `3` in the column `Phase` names Phase 3."""
    words = read(" ".join(claim.entry.columns[:1] + claim.entry.cells[:1])).words
    return words if len(words) == 1 and " " in words[0].key else []


def _is_predicate(reading: Reading, clause: Clause, cue: Cue) -> bool:
    """In "lists the log, pending tasks and notes", nothing is pending."""
    start, end = reading.phrase(clause, cue.start)
    if reading.text.count('"', 0, cue.start) % 2:
        return False
    answer = reading.phrase(clause, cue.end + len(": "))
    if cue.end == reading.label_end and clause.has_cue("none", *answer) and not clause.words_in(*answer):
        # "Blockers: none" has nothing open.
        return False
    before = (each for each in clause.cues if each.end + 1 == cue.start)
    if any(each.kinds & {"past", "did"} for each in before):
        # "Got stuck" and "was blocked" tell a story.
        return False
    is_first_phrase = start <= max(clause.start, reading.label_end)
    is_between_words = clause.words_in(start, cue.start) and clause.words_in(cue.end, end)
    return is_first_phrase or not is_between_words or "broken" in cue.kinds


def _task(claim: Claim, reading: Reading, clause: Clause) -> tuple[Word | None, list[Word]]:
    """The verb that an order opens with, and what the task is about."""
    if claim.entry.form == "row" and (label := _numbered_row(claim) or reading.label):
        return None, label
    for cue in clause.cues_of("broken")[:1]:
        # In "the scheduler is broken: tasks show the wrong folder", the rest is only the symptom.
        start = reading.phrase(clause, cue.start)[0]
        is_first = start == clause.start or (start == reading.label_end and all(map(is_vague, reading.label)))
        if is_first and (thing := clause.words_in(start, cue.start)):
            return None, thing
        if reading.text[start] == ")" and not clause.words_in(start, cue.start):
            return None, words_before_bracket(reading, clause, cue.start)
    words = [word for word in clause.words if not word.kinds & {"plan", "yet"}] or reading.label
    for cue in clause.cues_of("target")[:1] if "obstacle" in clause.kinds else ():
        # "Waiting on legal to approve it" ends with an approval, and no other deed.
        verb = next((word for word in words if word.start == cue.end + 1 and not word.is_name), None)
        if verb and len(words) > 1:
            return verb, [word for word in words if word is not verb]
    for pause in reading.pauses:
        if len(before := [word for word in words if word.end <= pause]) > 2:
            words = before
            break
    is_order = not clause.kinds & {"broken", "link", "obstacle"} and not any(
        cue.kinds & {"open", "done"} and cue.start > 0 for cue in clause.cues
    )
    if is_order and len(words) > 1 and not words[0].is_name and words[0].text.isascii():
        return words[0], words[1:]
    return None, words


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
