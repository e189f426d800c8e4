"""What the labels amount to, and how far their score can be believed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from curator.checks.ranker.holdout import hold_out, judged_by, recent
from curator.checks.ranker.labels import OWNERS, SOURCES, Label, read_labels
from curator.corvin.report import Trial
from curator.workspace import Workspace
from curator.workspace.journal import Journal

# Bootstrap is missing on purpose: the default order comes from the same rules.
JUDGES = {"owner": OWNERS, "agent": ("agent",), "simulated": ("simulated",)}
CLASSES = {"accepted": True, "rejected": False}
_FEWEST_TO_CROWD = 5


class Crowding(NamedTuple):
    """One file or check holds most of a class."""

    judge: str
    side: str
    by: str
    name: str
    labels: int
    of: int


@dataclass(frozen=True, slots=True)
class Feedback:
    counts: dict[str, dict[str, int]]
    """By source, then by class."""
    trials: dict[str, Trial]
    """By judge. Only the owner's decides the order."""
    crowding: list[Crowding]


def feedback_on(workspace: Workspace) -> Feedback:
    labels = read_labels(Journal(workspace), {file.name for file in workspace.static})
    tally = Counter((label.source, label.accepted) for label in labels)
    counts = {source: {name: tally[source, side] for name, side in CLASSES.items()} for source in SOURCES}
    labels = recent(labels)
    trials = {judge: hold_out(labels, sources) for judge, sources in JUDGES.items()}
    crowding = [each for judge in JUDGES for each in _crowding(judge, judged_by(labels, JUDGES[judge]))]
    return Feedback(counts, trials, crowding)


def _crowding(judge: str, labels: list[Label]) -> Iterator[Crowding]:
    for side, accepted in CLASSES.items():
        features = [label.features for label in labels if label.accepted == accepted]
        names = {"check": [each.check for each in features], "file": [each.file for each in features]}
        for by in names if len(features) >= _FEWEST_TO_CROWD else ():
            name, number = Counter(names[by]).most_common(1)[0]
            if name and 2 * number > len(features):
                yield Crowding(judge, side, by, name, number, len(features))
