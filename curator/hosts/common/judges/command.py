"""A command of the owner's as the judge."""

import os
import threading
from dataclasses import dataclass
from pathlib import Path

from curator.hosts.common.judges.judge import MOST_REPLY_BYTES, Reply, without_thinking
from curator.hosts.common.judges.process import private_room


@dataclass(frozen=True, slots=True)
class Command:
    """Gets the instructions and one packet on standard input, and prints its answer."""

    words: tuple[str, ...]
    name: str
    seconds: int
    packet_chars: int

    @property
    def recipient(self) -> str:
        return f"your model_command ({self.words[0]})"

    def ask(self, instructions: str, packet: str, cancel: threading.Event) -> Reply:
        first, *rest = self.words
        words = [str(Path.home() / first[2:]) if first.startswith("~/") else first, *rest]
        program = Path(first).name
        with private_room(self.seconds, cancel) as room:
            outcome = room.run(words, f"{instructions}\n{packet}", os.environ, program)
        if outcome.status:
            raise outcome.failure(program)
        text = outcome.output
        return without_thinking(Reply(text[:MOST_REPLY_BYTES], len(text) > MOST_REPLY_BYTES))
