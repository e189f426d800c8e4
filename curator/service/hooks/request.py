"""One event that a hook must answer, with its workspace, its session and its audience."""

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from curator.hosts.common.hook_events import Event
from curator.hosts.common.hook_protocol import Protocol
from curator.service.hooks.session import Session, digest, open_session, stored_root
from curator.workspace import Workspace, find_workspace
from curator.workspace.discovery import workspace_of_session


class HookRequest:
    def __init__(self, protocol: Protocol, event: Event, workspace: Workspace, session: Session) -> None:
        self.protocol = protocol
        self.event = event
        self.workspace = workspace
        self.session = session
        self.reason = ""
        """For the log."""
        self.wants_refresh = False
        self.wants_snapshots = False
        self.also_to_refresh: list[Workspace] = []

    @property
    def own_place(self) -> Path | None:
        """The host's own workspace, if this is another."""
        place = self.protocol.own_place and self.protocol.own_place()
        return place if place and place != self.workspace.root else None

    def found_cache(self, state: str) -> None:
        if state != "warm":
            self.wants_refresh, self.reason = True, f"cache {state}"


@contextmanager
def open_request(protocol: Protocol, event: Event, pinned: Path | None) -> Iterator[HookRequest | None]:
    """None, with nothing written, where there is no memory."""
    if pinned:
        workspace: Workspace | None = find_workspace(pinned)
    else:
        folder = event.folder or stored_root(protocol.name, event.session) or event.current
        workspace = workspace_of_session(protocol, folder)
    if not workspace:
        yield None
        return
    with open_session(protocol.name, event.session) as session:
        _follow(session, event, str(workspace.root))
        # An event that does not say who is listening is placed as the last one was.
        if event.address:
            session.is_private = is_private(event, workspace)
        yield HookRequest(protocol, event, workspace, session)


def _follow(session: Session, event: Event, root: str) -> None:
    is_new = bool(event.conversation) and session.conversation not in ("", event.conversation)
    if event.begins == "afresh" or session.root != root or (is_new and event.begins != "compacted"):
        was_private = session.is_private
        session.reset()
        session.is_private = was_private
    session.root, session.conversation = root, event.conversation or session.conversation
    summary = digest(event.summary) if event.summary else session.summary
    if event.begins == "compacted" or summary != session.summary:
        session.compact()
    session.summary = summary


def is_private(event: Event, workspace: Workspace) -> bool:
    if event.placement == "unplaced":
        return any(fnmatchcase(event.address, glob) for glob in workspace.settings.private_sessions)
    return event.placement == "private"
