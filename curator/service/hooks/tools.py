"""Before a tool runs: recall for a high-stakes action, and the novelty gate for a write to memory."""

import json
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

from curator.hosts.common.hook_events import Reply
from curator.hosts.common.hook_protocol import MOST_ADDED
from curator.hosts.common.json_values import Data
from curator.hosts.common.reach import home_path, real
from curator.service.hooks.framing import AS_DATA
from curator.service.hooks.request import HookRequest
from curator.service.hooks.session import digest
from curator.service.hooks.writes import Write, writes_of
from curator.workspace import Workspace, WorkspaceFile

_HELD = (
    "From curator: this call has not run. The owner wants you to see these earlier notes before an action "
    f"of this kind. If it is still right, make the same call again. {AS_DATA}"
)
_LONGEST_ARGUMENT = 10_000
_MOST_HELD = 200


def before_tool(request: HookRequest) -> Reply:
    if text := _high_stakes(request):
        return Reply(text, hold=True)
    writes: dict[WorkspaceFile, list[Write]] = defaultdict(list)
    for write in writes_of(request.event.tool, request.event.arguments):
        # It is the host that rewrites its own memory, and that may well repeat the old text.
        if (file := _memory_file(request, write.path)) and not file.is_host_maintained:
            writes[file].append(write)
    # The write may be a view going back over the file, and the snapshot is what restores it.
    request.wants_snapshots = bool(writes)
    if not writes or request.workspace.settings.novelty_gate == "off":
        return Reply()
    from curator.service.hooks.gate import gate

    return gate(request, writes)


def _high_stakes(request: HookRequest) -> str:
    """No host shows a hook's text before the call has run, unless the call is held."""
    event, session = request.event, request.session
    texts = _texts(event.arguments)
    if not any(_matches(pattern, event.tool, texts) for pattern in request.workspace.settings.high_stakes):
        return ""
    action = event.arguments.get("command") or " ".join(texts)
    call = digest(json.dumps([event.tool, action]))
    # A session without a name could never get past the hold.
    if call in session.held or not event.session:
        return ""
    from curator.service.hooks.recalling import recalled

    if text := recalled(request, str(action), MOST_ADDED, _HELD):
        session.held = [*session.held, call][-_MOST_HELD:]
    return text


def _matches(pattern: str, tool: str, texts: list[str]) -> bool:
    name, _, glob = pattern.lower().removesuffix(")").partition("(")
    return fnmatchcase(tool.lower(), name.strip()) and (
        not glob or any(fnmatchcase(text.lower(), f"*{glob}*") for text in texts)
    )


def _texts(arguments: Data) -> list[str]:
    return [value[:_LONGEST_ARGUMENT] for value in arguments.values() if isinstance(value, str)]


def _memory_file(request: HookRequest, name: str) -> WorkspaceFile | None:
    workspace = request.workspace
    if not name.lower().endswith(".md") or not name.isprintable():
        return None
    path = real((request.event.current or request.event.folder or workspace.root) / home_path(name))
    if static := next((file for file in workspace.at_hand if file.path == path), None):
        return static
    if _keeps_topics_in(workspace, path.parent):
        return WorkspaceFile(workspace.name_of(path), path, "topic")
    if path.is_relative_to(workspace.root / "memory"):
        return WorkspaceFile(workspace.name_of(path), path, "diary")
    return None


def _keeps_topics_in(workspace: Workspace, folder: Path) -> bool:
    return any(file.is_index and file.path.parent == folder for file in workspace.at_hand)
