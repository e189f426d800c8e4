"""What a host's event means, and what curator answers, in the same words for every host."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from curator.hosts.common.json_values import Data, text_in

Chokepoint = Literal["start", "recall", "tool", "compaction"]
Placement = Literal["private", "group", "unplaced"]
"""An unplaced session is treated as a group."""


class Event(NamedTuple):
    chokepoint: Chokepoint
    session: str
    folder: Path | None
    placement: Placement
    address: str = ""
    """What the setting `private_sessions` is matched against. Empty if the event does not say."""
    conversation: str = ""
    """Another value under the same session means that the owner started afresh."""
    begins: Literal["", "afresh", "resumed", "compacted"] = ""
    summary: str = ""
    """The host's summary of earlier turns. Another value means that it has compacted."""
    message: str = ""
    tool: str = ""
    arguments: Data = MappingProxyType({})
    context_tokens: int = 0
    current: Path | None = None
    """Where the agent's shell stands, if that can differ from `folder`."""
    subagent: str = ""


class Reply(NamedTuple):
    text: str = ""
    hold: bool = False
    """The tool call must not run; `text` says why."""
    files: Mapping[Path, str] = MappingProxyType({})
    """What to put in the prompt in place of each file."""

    @property
    def characters(self) -> int:
        return len(self.text) + sum(map(len, self.files.values()))


class HookError(Exception):
    """Its message is for the log, and quotes nothing from the event."""


def folder_in(data: Data, key: str) -> Path | None:
    name = text_in(data, key)
    try:
        return Path(name) if name and b"\0" not in os.fsencode(name) else None
    except UnicodeEncodeError:
        return None
