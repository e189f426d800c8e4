"""Fit the model of staleness, and judge it by leaving one workspace out.

    python benchmarks/staleness.py --labels LABELS WORKSPACE... [--write]

Each workspace is a git repository with a MEMORY.md. LABELS/NAME.jsonl lists the faults of the one in
the folder NAME: {"type": "fault", "kind": "outdated", "lines": [3, 4], "sure": true}.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from staleness_samples import Sample, edited, labelled

from curator.checks.scan.staleness import faults_of
from curator.corvin.scoring.features import features_of
from curator.corvin.scoring.staleness import MODEL

Floats = NDArray[np.float64]

# A workspace weighs 1 in all, so this penalty is strong.
INVERSE_PENALTY = 4
# Owners also edit lines that hold, and leave ones that do not.
WEIGHT_OF_EDITS = 0.25
FEWEST_LINES = 3
BINS = (0, 0.05, 0.1, 0.2, 0.4, 0.7, 1)


class Table(NamedTuple):
    """One row for each line of a sample."""

    workspace: str
    is_labelled: bool
    names: list[str]
    rows: Floats
    is_stale: NDArray[np.bool_]

    @property
    def can_rank(self) -> bool:
        return bool(min(self.is_stale.sum(), (~self.is_stale).sum()) >= FEWEST_LINES)

    def predicted(self, model: dict[str, float]) -> Floats:
        return expit(model["intercept"] + self.rows @ [model[name] for name in self.names])


def table_of(sample: Sample) -> Table:
    verdicts = {each.claim: each.verdict for each in sample.entries}
    features = list(features_of(verdicts, faults_of(sample.findings), sample.today))
    by_line = {
        line: [value for value, _ in seen.values()]
        for claim, seen in zip(verdicts, features, strict=True)
        for line in range(claim.entry.first, claim.entry.last + 1)
    }
    lines = sorted((sample.stale | sample.sound) & by_line.keys())
    rows, is_stale = np.array([by_line[n] for n in lines], float), np.isin(lines, list(sample.stale))
    return Table(sample.workspace, sample.is_labelled, list(features[0]), rows, is_stale)


def fit(tables: list[Table]) -> dict[str, float]:
    names, ranking = tables[0].names, fit_ranking([each for each in tables if each.can_rank])
    # The penalty flattens the scores, and most of all the weight of something as rare as a finding.
    known, finding = [each for each in tables if each.is_labelled], np.array(names) == "finding"
    calibration = LogisticRegression(C=100).fit(
        np.vstack([each.rows @ np.column_stack([ranking, finding]) for each in known]),
        np.concatenate([each.is_stale for each in known]),
        equal_weights(known),
    )
    scale, of_finding = calibration.coef_[0]
    weights = [calibration.intercept_[0], *(scale * ranking + of_finding * finding)]
    return {name: round(float(w), 3) for name, w in zip(["intercept", *names], weights, strict=True)}


def fit_ranking(tables: list[Table]) -> Floats:
    """Lines are compared only within their file, so that no feature earns weight by naming a workspace."""
    samples = Counter((each.workspace, each.is_labelled) for each in tables)
    weights = [
        (1 if each.is_labelled else WEIGHT_OF_EDITS)
        / samples[each.workspace, each.is_labelled]
        / (2 * np.where(each.is_stale, each.is_stale.sum(), (~each.is_stale).sum()))
        for each in tables
    ]
    rows = np.vstack([each.rows - each.rows.mean(axis=0) for each in tables])
    is_stale = np.concatenate([each.is_stale for each in tables])
    return LogisticRegression(C=INVERSE_PENALTY).fit(rows, is_stale, np.concatenate(weights)).coef_[0]


def equal_weights(tables: list[Table]) -> Floats:
    return np.concatenate([np.full(len(each.rows), 1 / len(each.rows)) for each in tables])


def print_held_out(tables: list[Table]) -> None:
    workspaces = {each.workspace for each in tables}
    models = {name: fit([each for each in tables if each.workspace != name]) for name in workspaces}
    for title, is_labelled in (("labelled faults", True), ("owners' edits", False)):
        areas = defaultdict(list)
        for each in tables:
            if each.is_labelled == is_labelled and each.can_rank:
                scores = each.predicted(models[each.workspace])
                areas[each.workspace].append(roc_auc_score(each.is_stale, scores))
        if means := {name: mean(values) for name, values in areas.items()}:
            print(f"AUC on {title}: mean {mean(means.values()):.3f}, worst {min(means.values()):.3f}")
            print("  " + ", ".join(f"{name} {area:.2f}" for name, area in means.items()))
    known = [each for each in tables if each.is_labelled]
    scores = np.concatenate([each.predicted(models[each.workspace]) for each in known])
    is_stale, weights = np.concatenate([each.is_stale for each in known]), equal_weights(known)
    bins = np.digitize(scores, BINS) - 1
    for at in np.unique(bins):
        said, found = (np.average(v[bins == at], weights=weights[bins == at]) for v in (scores, is_stale))
        print(
            f"{BINS[at]:.2f} to {BINS[at + 1]:.2f}: said {said:.2f}, stale {found:.2f}, n={sum(bins == at)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspaces", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path, required=True)
    parser.add_argument("--write", action="store_true", help="replace the coefficients that curator ships")
    arguments = parser.parse_args()
    tables = []
    for root in arguments.workspaces:
        samples = [labelled(root, arguments.labels / f"{root.name}.jsonl"), *edited(root)]
        tables += map(table_of, samples)
    print_held_out(tables)
    model = json.dumps(fit(tables), indent=2)
    print(model)
    if arguments.write:
        MODEL.write_text(model + "\n", "utf-8")


if __name__ == "__main__":
    main()
