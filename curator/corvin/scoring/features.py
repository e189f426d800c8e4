"""What the model of staleness sees of an entry: its words, its place, its history and its evidence."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date

from curator.corvin.verdict import Verdict
from curator.text.clauses import analyse
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

Features = dict[str, tuple[float, str]]
"""By name: a value of at most 1, and what it means."""

# In a shorter file, order and age tell less.
_FULL_FILE, _LONG_ENTRY, _DAYS_TO_SETTLE, _NEAR = 20, 200, 10, 4
_LASTING, _PASSING = ("rule", "preference"), ("state", "plan")


def features_of(
    verdicts: Mapping[Claim, Verdict], faults: Mapping[Entry, str], today: date
) -> Iterator[Features]:
    """For each claim of one file, in order. `faults` names the check that an entry has failed."""
    claims = list(verdicts)
    sizes = Counter(claim.entry.headings for claim in claims)
    valued = Counter(claim.entry.headings for claim in claims if _has_value(claim))
    faulty = Counter(claim.entry.headings for claim in claims if claim.entry in faults)
    progress = [_is_status(claim) or "done" in claim.cues for claim in claims]
    oldest = min((claim.lineage.revisions[-1].day for claim in claims), default=today)
    for at, claim in enumerate(claims):
        section, touched = claim.entry.headings, claim.lineage.revisions[-1].day
        # Agents add at the end of their memory, and what is new there has survived no review.
        trust = min(1, len(claims) / _FULL_FILE) if claim.role in ("memory", "topic") else 0
        depth = trust * ((at + 0.5) / len(claims) - 0.5)
        newness = trust * (_newness(touched, today) - _newness(oldest, today))
        nearby = (sum(progress[max(0, at - _NEAR) : at + _NEAR + 1]) - progress[at]) / (2 * _NEAR)
        beside = (faulty[section] - (claim.entry in faults)) / sizes[section]
        yield _own_features(claim, verdicts[claim]) | {
            "finding": (claim.entry in faults, f"it has a finding ({faults.get(claim.entry)})"),
            "section_findings": (beside, "other entries of its section have findings"),
            "section_values": (valued[section] / sizes[section], "its section holds values that can drift"),
            "among_statuses": (nearby, "it stands among statuses and tasks"),
            "depth": (depth, f"it stands in the {'later' if depth > 0 else 'earlier'} half of the file"),
            "newness": (newness, f"it dates from {touched}, and has not had time to settle"),
        }


def _own_features(claim: Claim, verdict: Verdict) -> Features:
    body = claim.entry.body
    has_number = any(map(str.isdigit, body))
    is_confirmed = verdict.confirmed is not None and verdict.confirmed > claim.written
    is_under_rules = any("rule" in analyse(title).kinds for title in claim.entry.context[-2:])
    return {
        "lasting": (claim.kind in _LASTING, f"a {claim.kind} seldom goes stale"),
        "under_rules": (is_under_rules, "it stands under a heading of rules or lessons"),
        "status": (_is_status(claim), "a status or a plan holds only for a while"),
        "number": (has_number, "it holds a number or a date"),
        "length": (min(1, len(body) / _LONG_ENTRY), "the more it says, the more can change"),
        "changed": (claim.lineage.changes > 0, "its meaning has changed before"),
        "news": (verdict.news_match * has_number, "later notes touch on what its numbers are about"),
        "contradiction": (verdict.contradiction is not None, "a source seems to say otherwise"),
        "confirmed": (is_confirmed, f"a note of {verdict.confirmed} says the same"),
    }


def _is_status(claim: Claim) -> bool:
    return claim.kind in _PASSING or not claim.cues.isdisjoint(("open", "day_offset"))


def _has_value(claim: Claim) -> bool:
    return any(value.kind != "date" for value in analyse(claim.entry.body).values)


def _newness(day: date, today: date) -> float:
    return float(0.5 ** (max(0, (today - day).days) / _DAYS_TO_SETTLE))
