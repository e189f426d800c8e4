"""Have a judge read the entries against their later notes, and keep the answers that pass the checks."""

import json
import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from threading import Event
from typing import BinaryIO, NamedTuple

from curator import system
from curator.checks.scan.scanner import with_index
from curator.corvin.judging.accepted import readings
from curator.corvin.judging.answers import Answer, Item, answers_in
from curator.corvin.judging.gap_checks import GapChecker, take_gap_items
from curator.corvin.judging.item_checks import Checker, Refusal
from curator.corvin.judging.packets import Key, Packer, Packet, instructions
from curator.corvin.report import Report
from curator.errors import CuratorError, Problem
from curator.hosts.common.judges.judge import LARGE_PACKET_CHARS, CancelledError, Judge, JudgeError
from curator.retrieval.index import Index
from curator.retrieval.indexing import Progress
from curator.service.judges import choose_judge, installed_agents, remember_agent, remember_code
from curator.text.credentials import mask
from curator.text.decoding import UnreadableError, exact_text
from curator.text.plain import shorten
from curator.text.plurals import counted
from curator.workspace.journal import Journal
from curator.workspace.journal.gaps import keep_gaps
from curator.workspace.journal.opinions import keep_answer, read_answered

__all__ = [
    "Judge",
    "Plan",
    "Summary",
    "ask",
    "choose_judge",
    "export",
    "export_text",
    "import_answers",
    "installed_agents",
    "keep_keys",
    "plan",
    "plans_alike",
    "remember_agent",
    "remember_code",
    "take_answers",
]

_MOST_FAILURES_IN_A_ROW = 2
_TRUNCATED = (
    "did not see the whole packet, or did not repeat its check words. Give the model a longer context, or "
    "lower model_packet_chars"
)
_CUT_OFF = "was cut off before the end of its answer. Raise model_tokens, or lower model_packet_chars"


class Plan(NamedTuple):
    """What a run would send."""

    packets: list[Packet]
    skipped: list[Problem]
    withholds_code: bool = False
    """There is code to read, and no consent to send it."""

    @property
    def has_code(self) -> bool:
        return any(packet.has_code for packet in self.packets)

    @property
    def entries(self) -> int:
        return sum(len(packet.key.entries) for packet in self.packets)

    @property
    def characters(self) -> int:
        return sum(len(packet.instructions) + len(packet.text) for packet in self.packets)

    def notice(self, judge: Judge) -> str:
        """Who gets what, and how much."""
        files = ", ".join(dict.fromkeys(name for packet in self.packets for name in packet.files))
        code = ", and of your code and commit messages" if self.has_code else ""
        pause = "," if ", " in judge.recipient else ""
        return (
            f"{judge.recipient}{pause} gets {counted(self.entries, 'entry', 'entries')} of {files}, "
            f"with excerpts of your other memory files, notes and conversations{code}: {self.characters:,} "
            f"characters in {counted(len(self.packets), 'request')}. Credentials are masked."
        )


@dataclass(slots=True)
class Summary:
    model: str
    answered: int = 0
    """Packets."""
    checked: int = 0
    """Entries."""
    verdicts: Counter[str] = field(default_factory=Counter)
    refused: list[Refusal] = field(default_factory=list)
    dropped: list[Refusal] = field(default_factory=list)
    """Fixes, whose findings were kept."""
    blocks: int = 0
    """Proposals for whole blocks that passed the checks."""
    characters: int = 0
    tokens: Counter[str] = field(default_factory=Counter)
    """`input` and `output`, where the judge reports them."""
    gaps: Counter[str] = field(default_factory=Counter)
    """What the memory lacks, as `missing` and `thin`."""
    error: str = ""
    """Why a packet was left unanswered. What had been answered is kept, and the rest is still due."""

    @property
    def faults(self) -> int:
        return self.verdicts.total() - self.verdicts["holds"]

    def data(self) -> dict[str, object]:
        def listed(refusals: list[Refusal]) -> list[dict[str, str | None]]:
            return [{key: value or None for key, value in each._asdict().items()} for each in refusals]

        return {
            "model": self.model,
            "answered": self.answered,
            "checked": self.checked,
            "verdicts": dict(self.verdicts),
            "refused": listed(self.refused),
            "dropped_fixes": listed(self.dropped),
            "blocks": self.blocks,
            "characters": self.characters,
            "tokens": dict(self.tokens) or None,
            "gaps": dict(self.gaps),
            "error": self.error or None,
        }


def plan(
    report: Report,
    judge: Judge | None = None,
    *,
    model: str = "",
    limit: int | None = None,
    files: Collection[str] = (),
    again: bool = False,
    code: bool | None = None,
) -> Plan:
    """The packets that are due for this judge or model, or with neither, those that no judge has answered.

    `code` is the owner's consent to send code, in place of the setting.
    """
    settings = report.workspace.settings
    answers = [] if again else readings(report, Journal(report.workspace))[1]
    size = judge.packet_chars if judge else settings.model_packet_chars or LARGE_PACKET_CHARS
    is_allowed = settings.send_code if code is None else code

    def pack(index: Index) -> Plan:
        packer = Packer(report, index, answers, judge.name if judge else model, size, code=is_allowed)
        packets = list(islice(packer.packets(files), limit or settings.model_packets))
        return Plan(packets, packer.skipped, packer.withholds_code)

    return with_index(report.workspace, report.as_of, pack)


def plans_alike(report: Report, one: Judge, other: Judge) -> bool:
    """Whether the same packets are due for both: a plan rests on packet size and earlier answers."""
    answerers = {answer.model for answer in read_answered(Journal(report.workspace))}
    return one.packet_chars == other.packet_chars and answerers.isdisjoint((one.name, other.name))


def ask(
    report: Report, judge: Judge, due: Plan, progress: Progress | None = None, cancel: Event | None = None
) -> Summary:
    """A judge that fails or is cancelled raises nothing: see `Summary.error`."""
    summary, failures = Summary(judge.name), 0
    if due.packets:
        # Where no answer could be kept, fail before one is paid for.
        with Journal(report.workspace).locked():
            pass
    for done, packet in enumerate(due.packets):
        if progress:
            progress(f"Asking {judge.name}", done, len(due.packets))
        try:
            _ask_one(report, judge, packet, summary, cancel or Event())
            failures = 0
        except JudgeError as error:
            summary.error, failures = mask(str(error), report.known_credentials), failures + 1
            if failures == _MOST_FAILURES_IN_A_ROW or isinstance(error, CancelledError):
                break
    return summary


def _ask_one(report: Report, judge: Judge, packet: Packet, summary: Summary, cancel: Event) -> None:
    reply, name = judge.ask(packet.instructions, packet.text, cancel), packet.key.packet
    summary.characters += len(packet.instructions) + len(packet.text)
    summary.tokens += Counter(input=reply.tokens_in or 0, output=reply.tokens_out or 0)
    answer = next((each for each in reversed(answers_in(reply.text)) if each.packet == name), None)
    if answer is None:
        summary.refused.append(Refusal(name, "cut off" if reply.is_cut_off else "malformed"))
        said = shorten(mask(" ".join(reply.text.split()), report.known_credentials), 200)
        why = _CUT_OFF if reply.is_cut_off else f"did not answer in the form asked for: “{said}”"
        raise JudgeError(f"{judge.name} {why}")
    if why := _keep(report, packet.key, answer, summary):
        raise JudgeError(f"{judge.name} {why}")


def _keep(report: Report, key: Key, answer: Answer, summary: Summary) -> str:
    """Returns what was wrong with the answer as a whole, if anything."""
    summary.answered += 1
    if answer.check != key.check:
        summary.refused.append(Refusal(key.packet, "check words missing"))
        return _TRUNCATED
    if items := take_gap_items(answer):
        _keep_gaps(report, key, items, summary)
    checked = with_index(
        report.workspace, report.as_of, lambda index: Checker(report, index, key, summary.model).check(answer)
    )
    keep_answer(Journal(report.workspace), checked.answered, checked.opinions, checked.blocks)
    listed = {opinion.entry: opinion.verdict for opinion in checked.opinions}
    summary.verdicts.update((dict.fromkeys(checked.answered.entries, "holds") | listed).values())
    summary.checked += len(checked.answered.entries)
    summary.refused += checked.refused + ([] if answer.is_finished else [Refusal(key.packet, "cut off")])
    summary.dropped += checked.dropped
    summary.blocks += len(checked.blocks)
    return "" if answer.is_finished else _CUT_OFF


def _keep_gaps(report: Report, key: Key, items: list[Item], summary: Summary) -> None:
    gaps, refused = with_index(
        report.workspace,
        report.as_of,
        lambda index: GapChecker(report, index, key, summary.model).check(items, summary.gaps.total()),
    )
    keep_gaps(Journal(report.workspace), gaps)
    summary.gaps.update(gap.check for gap in gaps)
    summary.refused += refused


def export_text(due: Plan) -> str:
    closing = "Answer every packet below, and save the lines as one file.\n"
    opening = instructions(due.has_code, any(packet.has_memory for packet in due.packets))
    return "\n".join([opening, closing, *(packet.text for packet in due.packets)])


def export(report: Report, due: Plan, path: Path) -> None:
    # Private memory, so for the owner alone; and never over a file that is there.
    with os.fdopen(system.open_or_create(path, os.O_WRONLY | os.O_EXCL), "wb") as file:
        file.write(export_text(due).encode("utf-8", "replace"))
    keep_keys(report, due)


def keep_keys(report: Report, due: Plan) -> None:
    """So that the answers to an export outlive the notes that are written meanwhile."""
    for packet in due.packets:
        system.save_in_cache(_key_path(report, packet.key.packet), json.dumps(packet.key).encode())


def import_answers(report: Report, answers: BinaryIO, model: str) -> Summary:
    try:
        text = exact_text(answers.read())
    except UnreadableError as error:
        raise CuratorError(f"{answers.name} {error}") from error
    summary = take_answers(report, text, model)
    if not summary.answered and not summary.refused:
        raise CuratorError(f'{answers.name} holds no answer; each opens with {{"packet": …, "check": …}}')
    return summary


def take_answers(report: Report, text: str, model: str) -> Summary:
    summary, answers = Summary(model), answers_in(text)
    keys = {key.packet: key for answer in answers if (key := _kept_key(report, answer.packet))}
    # Without the cache, an unchanged workspace gives the same packets again.
    for files, code in product(((), *([file.name] for file in report.workspace.static)), (True, False)):
        if any(answer.packet not in keys for answer in answers):
            packets = plan(report, model=model, files=files, code=code).packets
            keys = {each.key.packet: each.key for each in packets} | keys
    for answer in answers:
        if answer.packet not in keys:
            summary.refused.append(Refusal(shorten(mask(answer.packet), 40), "packet changed or unknown"))
        elif why := _keep(report, keys[answer.packet], answer, summary):
            summary.error = f"{model} {why}"
    return summary


def _key_path(report: Report, packet: str) -> Path:
    return report.workspace.cache_dir / f"packet-{packet}.json"


def _kept_key(report: Report, packet: str) -> Key | None:
    try:
        return Key(*json.loads(_key_path(report, packet).read_bytes())) if packet.isalnum() else None
    except (OSError, TypeError, ValueError):
        return None
