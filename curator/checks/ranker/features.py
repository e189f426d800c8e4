"""What the order of the queue may depend on, and the order that holds until another is learned."""

from collections.abc import Collection
from typing import NamedTuple

from curator.checks.registry import CHECKS
from curator.workspace.journal import Record
from curator.workspace.journal.decisions import field

CONFIDENCES = ("high", "medium", "low")
SEVERITY = {name: at for at, name in enumerate(CHECKS)}

DefaultRank = tuple[bool, bool, int, int, str, int]


class FindingFeatures(NamedTuple):
    check: str
    confidence: str
    file: str
    line: int
    in_record: bool
    """It is about a diary or a note, and no static file."""
    action: str = ""
    kind: str = ""
    verdict: str = ""
    is_stale: bool = False
    is_faded: bool = False


def default_rank(features: FindingFeatures) -> DefaultRank:
    severity, confidence = SEVERITY[features.check], CONFIDENCES.index(features.confidence)
    return (
        features.confidence == "low",
        features.in_record,
        severity,
        confidence,
        features.file,
        features.line,
    )


def is_high(score: object) -> bool:
    return isinstance(score, int | float) and score >= 0.5


def features_in(record: Record, static: Collection[str]) -> FindingFeatures | None:
    """None unless the record describes the finding of a check that this release has."""
    finding, assessment = field(record, "finding", {}), field(record, "assessment", {})
    check, confidence = field(finding, "check", ""), field(finding, "confidence", "")
    if check not in SEVERITY or confidence not in CONFIDENCES:
        return None
    file, action = field(record, "file", ""), field(finding, "action", "")
    # An applied promotion is filed under the file that got the fact.
    in_record = action == "promote" or (file not in static and field(assessment, "role", "diary") == "diary")
    return FindingFeatures(
        check,
        confidence,
        "" if action == "promote" else file,
        field(record, "line", 0),
        in_record,
        action,
        field(assessment, "kind", ""),
        field(assessment, "verdict", ""),
        is_high(assessment.get("staleness")),
        is_high(assessment.get("decay")),
    )
