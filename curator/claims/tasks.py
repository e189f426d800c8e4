"""What an entry leaves open: a task, a fault, or something that it waits for."""

from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.roles import words_before_bracket
from curator.claims.subjects import (
    is_vague,
    kinds_above,
)
from curator.text.cues import Cue


def awaited_in(claim: Claim, reading: Reading) -> list[Word]:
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


def faulty_in(claim: Claim, reading: Reading) -> list[Word]:
    """The names in "Bug: the exportCsv button does nothing in Safari". The rest is the symptom."""
    clause = reading.clauses[0]
    is_open = claim.kind not in ("rule", "event") and reading.kinds.isdisjoint({"done", "because"})
    if not (is_open and clause.has_cue("defect", 0, reading.label_end)):
        return []
    return [word for word in clause.words_in(reading.label_end, clause.end) if word.is_name]


def open_clause(claim: Claim, reading: Reading) -> Clause | None:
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


def task_in(claim: Claim, reading: Reading, clause: Clause) -> tuple[Word | None, list[Word]]:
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
