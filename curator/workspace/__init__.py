"""Find and read the files; turn Markdown into entries with exact spans.

Importing the package loads the standard library only, because hooks do so.
"""

from curator.workspace.discovery import find_workspace
from curator.workspace.files import Workspace, WorkspaceFile

__all__ = ["Workspace", "WorkspaceFile", "find_workspace"]
