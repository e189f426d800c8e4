"""A memory curator for AI-agent workspaces. The names in `__all__` are the whole Python API.

For example:

    for finding in curator.scan("~/.openclaw/workspace").findings:
        print(finding.file, finding.lines, finding.message)
"""

# Hooks import this package at every prompt, so it loads nothing, not even `typing`, until a name is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from curator.api.audit import scan, search, show
    from curator.api.prompt import build as build_prompt
    from curator.api.recall import novelty, recall
    from curator.api.review import apply, reject, undo
    from curator.checks.finding import Finding
    from curator.edits.results import Result
    from curator.errors import CuratorError
    from curator.evidence.passage import Citation
    from curator.prompt.building import Prompt
    from curator.scanning.report import Assessment, Report

__version__ = "0.1.0"
__all__ = [
    "Assessment",
    "Citation",
    "CuratorError",
    "Finding",
    "Prompt",
    "Report",
    "Result",
    "apply",
    "build_prompt",
    "novelty",
    "recall",
    "reject",
    "scan",
    "search",
    "show",
    "undo",
]

_HOMES = {
    "Assessment": "scanning.report.Assessment",
    "Citation": "evidence.passage.Citation",
    "CuratorError": "errors.CuratorError",
    "Finding": "checks.finding.Finding",
    "Prompt": "prompt.building.Prompt",
    "Report": "scanning.report.Report",
    "Result": "edits.results.Result",
    "apply": "api.review.apply",
    "build_prompt": "api.prompt.build",
    "novelty": "api.recall.novelty",
    "recall": "api.recall.recall",
    "reject": "api.review.reject",
    "scan": "api.audit.scan",
    "search": "api.audit.search",
    "show": "api.audit.show",
    "undo": "api.review.undo",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'curator' has no attribute {name!r}")
        from importlib import import_module

        module, _, attribute = _HOMES[name].rpartition(".")
        return getattr(import_module(f"curator.{module}"), attribute)
