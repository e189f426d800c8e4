"""What has been learned from decisions. Only `record_implicit_labels` writes, and only to the journal."""

from curator.service.feedback.implicit import record_implicit_labels
from curator.service.feedback.summary import Feedback, feedback_on
from curator.service.scan import Folder, open_workspace
from curator.service.schema import SCHEMA, Data

__all__ = ["Feedback", "feedback", "feedback_data", "record_implicit_labels"]


def feedback(workspace: Folder = None) -> Feedback:
    """Count the labels, and score the ranker on held-out ones. Raises CuratorError."""
    return feedback_on(open_workspace(workspace))


def feedback_data(found: Feedback) -> Data:
    return {
        "schema": SCHEMA,
        "ranker": found.trials["owner"].state,
        "labels": found.counts,
        "held_out": {
            judge: {key: value and round(value, 3) for key, value in trial._asdict().items()}
            for judge, trial in found.trials.items()
        },
        "warnings": [
            {"class" if key == "side" else key: value for key, value in each._asdict().items()}
            for each in found.crowding
        ],
    }
