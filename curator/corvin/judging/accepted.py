"""Text that a judge wrote, and the owner accepted word for word, counts as read by that judge."""

from collections.abc import Iterator

from curator.corvin.judging.due import place_mark
from curator.corvin.judging.standing_blocks import letters
from curator.corvin.report import Report
from curator.text.plain import plain
from curator.workspace.claims import Claim
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import Decision, field, read_decisions, standing
from curator.workspace.journal.gaps import GAPS, Gap, read_gaps
from curator.workspace.journal.opinions import Answered, Opinion, latest_opinions, read_answered
from curator.workspace.journal.reorganisations import Reorganisation, read_reorganisations

Said = dict[str, list[Opinion]]


def readings(report: Report, journal: Journal) -> tuple[Said, list[Answered]]:
    """The opinions by entry, and the answers. The new text joins the answer that proposed it."""
    said, answers = latest_opinions(journal), read_answered(journal)
    if not answers:
        return said, answers
    blocks, gaps = read_reorganisations(journal), read_gaps(journal)
    for fix in standing(read_decisions(journal), "edit", "overlay"):
        model = field(fix.finding, "model", "")
        if not (model and fix.new and fix.new == fix.finding.get("proposed") and journal.is_own(fix.record)):
            continue
        # Another fault that was found in the same entry may still be in the new text.
        if sum(each.verdict != "holds" for each in said.get(fix.entry, ())) > 1:
            continue
        if (at := _proposing(answers, fix, blocks, gaps)) is None:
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


def _proposing(
    answers: list[Answered], fix: Decision, blocks: list[Reorganisation], gaps: list[Gap]
) -> int | None:
    """Blocks and additions outlast later answers, whose notes their text has never been read beside."""
    model, day = field(fix.finding, "model", ""), field(fix.record, "day", "")
    own = [at for at, each in enumerate(answers) if each.model == model and each.day <= day]
    if field(fix.finding, "check", "") in GAPS:
        new = letters(plain(fix.new))
        days = {gap.day for gap in gaps if gap.model == model and letters(plain(gap.text)) in new}
        return next((at for at in own if answers[at].day in days), None)
    if of_entry := [at for at in own if fix.entry in answers[at].entries]:
        return of_entry[-1]
    old = letters(plain(fix.old))
    packets = {
        block.packet
        for block in blocks
        if block.file == fix.file and any(letters(member.body) in old for member in block.old)
    }
    return next((at for at in own if answers[at].packet in packets), None)


def _written_by(fix: Decision, report: Report) -> Iterator[Claim]:
    claims = (each.claim for each in report.entries if each.claim.entry.file == fix.file)
    return (claim for claim in claims if f"\n{claim.entry.text}\n" in f"\n{fix.new}\n")
