"""What the agents' clients have in common as judges."""

import os
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from curator.hosts.common.judges.judge import Reply, without_thinking
from curator.hosts.common.judges.process import Outcome, Room, private_room

_JOINER = "\u2060"
# An answer in JSON may spell it out.
_JOINERS = re.compile(rf"{_JOINER}|(?<!\\)\\u2060")


@dataclass(frozen=True)
class Agent(ABC):
    name: str
    program: Path
    model: str
    """Empty for the client's own choice."""
    seconds: int
    packet_chars: int

    title: ClassVar[str]
    mention: ClassVar[re.Pattern[str] | None] = None
    """The character with which a prompt makes the client attach something."""
    session_variables: ClassVar[tuple[str, ...]] = ()
    """Prefixes of those that would tie the judge to a session from which curator was started."""

    @property
    def recipient(self) -> str:
        model = f" with {self.model}" if self.model else ""
        return f"{self.title} ({self.program}){model}, under your own login"

    def ask(self, instructions: str, packet: str, cancel: threading.Event) -> Reply:
        if self.mention:
            packet = self.mention.sub(rf"{_JOINER}\g<0>{_JOINER}", packet)
        with private_room(self.seconds, cancel) as room:
            reply = self._ask(room, instructions, packet)
        return without_thinking(reply._replace(text=_JOINERS.sub("", reply.text)))

    @abstractmethod
    def _ask(self, room: Room, instructions: str, packet: str) -> Reply: ...

    def _run(self, room: Room, arguments: Sequence[str], text: str, variables: Mapping[str, str]) -> Outcome:
        env = {
            name: value for name, value in os.environ.items() if not name.startswith(self.session_variables)
        }
        # A client that is a script finds its interpreter beside it, even on cron's short PATH.
        env["PATH"] = os.pathsep.join([*os.get_exec_path(), str(self.program.parent)])
        return room.run([str(self.program), *arguments], text, env | dict(variables), self.title)

    def _model_option(self) -> list[str]:
        return [f"--model={self.model}"] if self.model else []
