"""A memory curator for AI-agent workspaces. The names in `__all__` are the whole Python API.

For example:

    for finding in curator.scan("~/.openclaw/workspace").findings:
        print(finding.file, finding.lines, finding.message)
"""

# Hooks import this package at every prompt, so it loads nothing, not even `typing`, until a name is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from curator.context.prompt.building import Prompt
    from curator.corvin.finding import Finding
    from curator.corvin.report import Assessment, Report
    from curator.edits.results import Result
    from curator.errors import CuratorError
    from curator.retrieval.passage import Citation
    from curator.service.prompt import build as build_prompt
    from curator.service.recall import novelty, recall
    from curator.service.review import apply, reject, undo
    from curator.service.scan import scan, search, show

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
    "Assessment": "corvin.report.Assessment",
    "Citation": "retrieval.passage.Citation",
    "CuratorError": "errors.CuratorError",
    "Finding": "corvin.finding.Finding",
    "Prompt": "context.prompt.building.Prompt",
    "Report": "corvin.report.Report",
    "Result": "edits.results.Result",
    "apply": "service.review.apply",
    "build_prompt": "service.prompt.build",
    "novelty": "service.recall.novelty",
    "recall": "service.recall.recall",
    "reject": "service.review.reject",
    "scan": "service.scan.scan",
    "search": "service.scan.search",
    "show": "service.scan.show",
    "undo": "service.review.undo",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'curator' has no attribute {name!r}")
        from importlib import import_module

        module, _, attribute = _HOMES[name].rpartition(".")
        return getattr(import_module(f"curator.{module}"), attribute)
