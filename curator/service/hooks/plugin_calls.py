"""A call of one of our tools that comes through a host's plugin."""

from curator.errors import CuratorError
from curator.hosts import host_named
from curator.hosts.common.transcripts.events import table_of
from curator.service.hooks.request import is_private
from curator.workspace import Workspace
from curator.workspace.discovery import workspace_of_session


class PluginCall:
    """The request is the event that a hook gets before a tool runs, so both place a session alike."""

    def __init__(self, host: str, event_name: str, request: str) -> None:
        self._protocol = host_named(host).load("hooks").PROTOCOL
        self._event = self._protocol.read({**table_of(request), "hook_event_name": event_name})
        if not self._event or not self._event.tool:
            raise CuratorError("Standard input must be a JSON object with `toolName` and `params`.")
        self.tool = self._event.tool
        self.arguments = self._event.arguments

    def workspace(self) -> Workspace:
        workspace = workspace_of_session(self._protocol, self._event.folder)
        if workspace is None:
            raise CuratorError("This agent's workspace has no memory files.")
        if not is_private(self._event, workspace):
            raise CuratorError("The memory is private, and this is not a private session with its owner.")
        return workspace
