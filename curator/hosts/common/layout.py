"""What a host says about a folder."""

from pathlib import Path
from typing import Literal, NamedTuple

from curator.hosts.common.limits import Limit

Role = Literal["memory", "user", "identity", "instructions", "topic", "diary", "note"]
Syntax = Literal["markdown", "records"]
Trust = Literal["trusted", "edited", "untrusted", "unreadable"]
"""What a host's record says of a file. `edited`: still trusted, but changed since the agent wrote it."""

# In the syntax "records", a line with only this mark stands between two entries.
RECORD_DELIMITER = "§"
RECORD_SEPARATOR = f"\n{RECORD_DELIMITER}\n"


class HostFile(NamedTuple):
    """A file that the host would read. It need not exist."""

    path: Path
    role: Role
    loaded: bool = True
    private: bool = False
    limit: Limit | None = None
    syntax: Syntax = "markdown"
    is_index: bool = False
    """Its entries point to topic files that lie beside it."""
    scope: str = ""
    """The folder, from the root, for which it holds; a scoped rule's is its own name. Empty for all."""
    is_loaded_in_scope: bool = False
    """The host loads it once the agent touches a file in that folder."""
    is_for_other_hosts: bool = False
    """An AGENTS.md beside a CLAUDE.md that does not import it."""
    is_host_maintained: bool = False
    """The host rewrites it by itself, so a fix is kept as an overlay, which the hooks tell the agent.
    Its name must be among the host's `guarded_files`."""


class Layout(NamedTuple):
    host: str
    static: list[HostFile]
    """In load order."""
    memory_folder: Path | None
    """Where the host's memory file lies; None if it has only instructions here."""
    keeps_notes: bool = False
    """The root belongs to the agent, so all its top-level Markdown is a record. Not so in a code project."""
    diary_days: int = 0
    is_beside_others: bool = False
    """The host is known to be installed, which takes the project from no other host."""
    is_visitor: bool = False
    """It only reads another host's instructions here, so the project's journal does not move to it."""
