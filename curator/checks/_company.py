"""Which files are in a prompt together, so that their entries can repeat or contradict each other."""

from curator.hosts import host_named
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.claims import Claim


def file_of(claim: Claim, workspace: Workspace) -> WorkspaceFile:
    file = workspace.file(claim.entry.file)
    assert file
    return file


def covers(wide: WorkspaceFile, narrow: WorkspaceFile) -> bool:
    """Whether the first holds wherever the second does."""
    return not wide.scope or f"{narrow.scope}/".startswith(f"{wide.scope}/")


def are_together(one: WorkspaceFile, other: WorkspaceFile) -> bool:
    """Sibling projects are not, and nor are the copies that are kept for different hosts."""
    if one.is_for_other_hosts or other.is_for_other_hosts:
        has_same_reader = one.path.name == other.path.name
    else:
        is_skipped = any(file.host and host_named(file.host).skips_agents_file for file in (one, other))
        has_same_reader = one.host == other.host or ("AGENTS.md" in (one.name, other.name) and not is_skipped)
    return has_same_reader and (covers(one, other) or covers(other, one))
