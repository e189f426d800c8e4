"""What a report is made of. The fronts take these names from here, and not from the layers below."""

from curator.checks._faults import LostPath
from curator.checks.check import Check, Example
from curator.checks.ranker.holdout import FEWEST_LABELS, FOLDS
from curator.checks.registry import CHECKS
from curator.corvin.finding import Finding, Fix
from curator.corvin.grouping import unfolded
from curator.corvin.report import Assessment, Report, Trial
from curator.corvin.scoring.score import Score
from curator.hosts import Fit
from curator.hosts.common.settings_changes import Change
from curator.retrieval.passage import Citation
from curator.workspace import Workspace
from curator.workspace.claims import Claim
from curator.workspace.entry import Document, Entry

__all__ = [
    "CHECKS",
    "FEWEST_LABELS",
    "FOLDS",
    "Assessment",
    "Change",
    "Check",
    "Citation",
    "Claim",
    "Document",
    "Entry",
    "Example",
    "Finding",
    "Fit",
    "Fix",
    "LostPath",
    "Report",
    "Score",
    "Trial",
    "Workspace",
    "unfolded",
]
