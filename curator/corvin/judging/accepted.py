"""Text that a judge wrote, and the owner accepted word for word, counts as read by that judge."""

from collections.abc import Iterator

from curator.corvin.judging.due import place_mark
from curator.corvin.report import Report
from curator.workspace.claims import Claim
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import Decision, field, read_decisions, standing
from curator.workspace.journal.opinions import Answered, Opinion, latest_opinions, read_answered

Said = dict[str, list[Opinion]]


def readings(report: Report, journal: Journal) -> tuple[Said, list[Answered]]:
    """The opinions by entry, and the answers. The new text joins the answer that proposed it."""
    said, answers = latest_opinions(journal), read_answered(journal)
    for fix in standing(read_decisions(journal), "edit", "overlay") if answers else ():
        model = field(fix.finding, "model", "")
        if not (model and fix.new and fix.new == fix.finding.get("proposed") and journal.is_own(fix.record)):
            continue
        # Another fault that was found in the same entry may still be in the new text.
        if sum(each.verdict != "holds" for each in said.get(fix.entry, ())) > 1:
            continue
        if (at := _proposing(answers, fix, model)) is None:
            continue
        answer = answers[at]
        entries, code = dict(answer.entries), dict(answer.code or {})
        for claim in _written_by(fix, report):
            key = claim.entry.id
            entries[key] = answer.entries.get(fix.entry) or place_mark(claim)
            code |= {key: code[fix.entry]} if fix.entry in code else {}
            said.setdefault(key, [Opinion(model, answer.day, "", key, answer.packet, "holds")])
        answers[at] = answer._replace(entries=entries, code=code or None)
    return said, answers


def _proposing(answers: list[Answered], fix: Decision, model: str) -> int | None:
    """For a block or an addition, the day's first answer: any note written after it is still news."""
    day = field(fix.record, "day", "")
    own = [at for at, each in enumerate(answers) if each.model == model and each.day <= day]
    of_entry = (at for at in reversed(own) if fix.entry in answers[at].entries)
    return next(of_entry, next((at for at in own if answers[at].day == answers[own[-1]].day), None))


def _written_by(fix: Decision, report: Report) -> Iterator[Claim]:
    claims = (each.claim for each in report.entries if each.claim.entry.file == fix.file)
    return (claim for claim in claims if f"\n{claim.entry.text}\n" in f"\n{fix.new}\n")
