"""Choose the packets, ask a judge or take its answers from a file, and keep what passes the checks."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice

from curator.evidence.index import Index
from curator.evidence.indexing import Progress
from curator.journal import Journal
from curator.journal.decisions import field as field_of
from curator.journal.opinions import Opinion, keep_opinion, read_opinions
from curator.judging.answers import RefusedError, answers_in, checked, only_answer
from curator.judging.judges import Judge, UnreachableError
from curator.judging.packets import Packer, Packet, instructions, worth_asking
from curator.scanning.report import Report
from curator.scanning.scan import with_index
from curator.text.credentials import mask
from curator.text.plain import shorten

# Time alone can end a plan or a status, and a refused answer deserves another try some day.
_ASK_AGAIN = timedelta(days=14)
_PASSING_KINDS = ("plan", "state")
_MOST_FAILURES_IN_A_ROW = 2


@dataclass(slots=True)
class Summary:
    model: str
    opinions: list[Opinion] = field(default_factory=list)
    """Those that were kept in this run."""
    refused: list[tuple[str, str]] = field(default_factory=list)
    """Each packet's id, and why."""
    error: str = ""
    """Why the model left a packet unanswered. What it had answered is kept."""

    def data(self) -> dict[str, object]:
        return {
            "model": self.model,
            "answered": len(self.opinions) + len(self.refused),
            "verdicts": dict(Counter(opinion.verdict for opinion in self.opinions)),
            "refused": [{"packet": packet or None, "why": why} for packet, why in self.refused],
            "error": self.error or None,
        }


def due_packets(
    report: Report, model: str = "", limit: int | None = None, files: Collection[str] = ()
) -> list[Packet]:
    """Worst first, without those that this model, or with no name any model, has answered as they stand."""
    journal, recently = Journal(report.workspace), str(report.as_of - _ASK_AGAIN)
    answered = {each.packet: each.day for each in read_opinions(journal) if model in ("", each.model)}
    refused = {
        field_of(each, "packet", "")
        for each in journal.records("refusal")
        if each.get("model") == model and field_of(each, "day", "") > recently
    }

    def is_due(packet: Packet) -> bool:
        is_passing = packet.claim.kind in _PASSING_KINDS
        if packet.id in answered:
            return is_passing and answered[packet.id] <= recently and packet.id not in refused
        return packet.id not in refused and (is_passing or bool(packet.sources or packet.claim.dated))

    def pack(index: Index) -> list[Packet]:
        packets = map(Packer(report, index).packet, worth_asking(report, files))
        return list(islice(filter(is_due, packets), limit or report.workspace.settings.model_packets))

    return with_index(report.workspace, report.as_of, pack)


def ask(report: Report, judge: Judge, packets: list[Packet], progress: Progress | None = None) -> Summary:
    summary, journal, failures = Summary(judge.name), Journal(report.workspace), 0
    for done, packet in enumerate(packets):
        if progress:
            progress("Asking the model", done, len(packets))
        try:
            reply = judge.ask(instructions(), packet.text)
        except UnreachableError as error:
            summary.error, failures = mask(str(error), report.known_credentials), failures + 1
            if failures == _MOST_FAILURES_IN_A_ROW:
                break
            continue
        failures = 0
        try:
            opinion = checked(only_answer(reply, packet), packet, judge.name, report.known_credentials)
        except RefusedError as why:
            summary.refused.append((packet.id, str(why)))
            # Or the same packets would use up every run, and the rest would never get their turn.
            journal.append("refusal", model=judge.name, day=str(report.as_of), packet=packet.id, why=str(why))
        else:
            keep_opinion(journal, opinion)
            summary.opinions.append(opinion)
    return summary


def export_text(packets: list[Packet]) -> str:
    closing = f"Answer all {len(packets)} packets below, one line each, and save the lines as one file.\n"
    return "\n".join([instructions(), closing, *(packet.text for packet in packets)])


def take_answers(report: Report, text: str, model: str) -> Summary:
    """Each answer is checked against its packet as the workspace gives it now, not as it was exported."""
    summary, journal = Summary(model), Journal(report.workspace)
    answers = [answer or {} for answer in answers_in(text)]
    claims = {each.claim.entry.id: each.claim for each in report.entries if each.claim.role != "diary"}
    wanted = {field_of(answer, "packet", "").partition("-")[0] for answer in answers} & claims.keys()

    def pack(index: Index) -> dict[str, Packet]:
        packer = Packer(report, index)
        return {key: packer.packet(claims[key]) for key in wanted}

    packets = with_index(report.workspace, report.as_of, pack)
    latest = {each.entry: each for each in read_opinions(journal) if each.model == model}
    for answer in answers:
        name = shorten(mask(field_of(answer, "packet", "")), 40)
        try:
            if not (packet := packets.get(name.partition("-")[0])):
                raise RefusedError("entry changed or unknown" if name else "malformed")
            opinion = checked(answer | {"packet": name}, packet, model, report.known_credentials)
        except RefusedError as why:
            summary.refused.append((name, str(why)))
        else:
            if latest.get(opinion.entry) != opinion:
                keep_opinion(journal, opinion)
            latest[opinion.entry] = opinion
            summary.opinions.append(opinion)
    return summary
