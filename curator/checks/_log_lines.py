"""Tell log lines, a host's fragments and chat envelopes from what is worth remembering."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse
from curator.text.dates import find_dates
from curator.text.plain import PROMOTION_TAG
from curator.workspace.claims import Claim
from curator.workspace.dating import leading_date

_LASTING = frozenset(["rule", "preference"])
_LOG_STAMP = re.compile(r"\[?(?:[\d-]{10}[ T])?\d\d:\d\d:\d\d\S{0,12} \[?(?:DEBUG|INFO|WARN|WARNING|ERROR)\b")
# As OpenClaw writes a chat's messages and its dreaming's candidates.
_ENVELOPE = re.compile(
    r"\(untrusted metadata\)|\b(?:Session Key|Session ID|Conversation Summary)[:：]|^(?:user|assistant)[:：]"
)
_FEWEST_DAYS = 3


class Noise(NamedTuple):
    reason: str
    confidence: Confidence = "medium"
    is_the_hosts: bool = False
    """The host wrote it, and it cannot state anything lasting."""


def find_noise(claims: Sequence[Claim]) -> Iterator[tuple[Claim, Noise]]:
    # Identity and instruction files are full of sample output and templates, and all of it is meant.
    notes = [claim for claim in claims if claim.role in ("memory", "user") and claim.entry.form != "code"]
    # A heading that opens with a date makes its section one day's log.
    logged = {
        claim: day
        for claim in notes
        for title in claim.entry.headings
        if (day := leading_date(title, claim.written))
    }
    days: dict[str, set[date]] = defaultdict(set)
    for claim, day in logged.items():
        for field in _fields(claim):
            days[field].add(day)
    for claim in notes:
        is_daily = claim in logged and (
            "day_offset" in claim.cues or any(len(days[field]) >= _FEWEST_DAYS for field in _fields(claim))
        )
        # A further line may be the owner's own, typed under the log.
        if claim.entry.first == claim.entry.end and (noise := _judge(claim, is_daily)):
            yield claim, noise


def _fields(claim: Claim) -> list[str]:
    """What a daily report has each day: the line's label, its undated subheading, its words."""
    body, title = analyse(claim.entry.body), analyse(claim.entry.headings[-1])
    is_subheading = title.words and not find_dates(title.text, claim.written) and not title.kinds & _LASTING
    label = [body.text[: body.label_end]] if body.label else []
    return [*label, *([title.text] if is_subheading else []), " ".join(word.key for word in body.words)]


def _judge(claim: Claim, is_daily: bool) -> Noise | None:
    entry, analysis = claim.entry, analyse(claim.entry.body)
    is_promoted = "memory-promotion:" in entry.marker or PROMOTION_TAG.search(entry.text) is not None
    if is_promoted and _ENVELOPE.search(entry.body):
        return Noise("The host promoted this scrap of a chat session.", "high", not analysis.kinds & _LASTING)
    if is_promoted and (entry.body.endswith((":", "：")) or not (analysis.words or analysis.values)):
        return Noise("The host promoted this fragment without the text that gave it meaning.", "high", True)
    if _LOG_STAMP.match(entry.body):
        return Noise("This is a line of a program's log.", "high")
    if analysis.kinds & _LASTING or entry.body.startswith("[ ]"):
        return None
    is_of_then = analysis.kinds & {"day_offset", "open", "past"} or any(
        v.kind in ("time", "date") for v in analysis.values
    )
    if is_promoted and (is_of_then or entry.body.count("; ") > 1):
        return Noise("The host promoted this from one day's log, and it says only how things stood then.")
    return Noise("This is a line of one day's report.") if is_daily else None
