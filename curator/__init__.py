"""A memory curator for AI-agent workspaces.

For example:

    for finding in curator.scan("~/.openclaw/workspace").findings:
        print(finding.file, finding.lines, finding.message)
"""

# Hooks import this package at every prompt, so it loads nothing, not even `typing`, until a name is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from curator.api.audit import scan, search, show
    from curator.checks.finding import Finding
    from curator.errors import CuratorError
    from curator.evidence.passage import Citation
    from curator.scanning.report import Assessment, Report

__version__ = "0.1.0"
__all__ = ["Assessment", "Citation", "CuratorError", "Finding", "Report", "scan", "search", "show"]

_HOMES = {
    "Assessment": "curator.scanning.report",
    "Citation": "curator.evidence.passage",
    "CuratorError": "curator.errors",
    "Finding": "curator.checks.finding",
    "Report": "curator.scanning.report",
    "scan": "curator.api.audit",
    "search": "curator.api.audit",
    "show": "curator.api.audit",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'curator' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(_HOMES[name]), name)
