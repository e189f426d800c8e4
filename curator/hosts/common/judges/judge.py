"""What every judge offers, however it is reached."""

import re
import threading
from typing import NamedTuple, Protocol

from curator.errors import CuratorError

LARGE_PACKET_CHARS = 72_000
SMALL_PACKET_CHARS = 12_000
MOST_REPLY_BYTES = 1 << 20
POLL_SECONDS = 0.05

_MOST_QUOTED_CHARS = 600
_OPENING = r"(?:<think(?:ing)?>|<thought>|\[THINK\])"
_CLOSING = r"(?:</think(?:ing)?>|</thought>|\[/THINK\])"
# Only at the start, since an answer may quote a note that holds such a tag.
_THINKING = re.compile(rf"\s*{_OPENING}.*?(?:({_CLOSING})|\Z)", re.DOTALL)
# A chat template may put the opening tag into the prompt.
_UNOPENED = re.compile(rf"^{_CLOSING}", re.MULTILINE)


class JudgeError(CuratorError):
    """The judge gave no answer. The message quotes the client or server, unmasked."""


class CancelledError(JudgeError):
    def __init__(self, message: str = "cancelled") -> None:
        super().__init__(message)


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False
    tokens_in: int | None = None
    """Cached tokens included."""
    tokens_out: int | None = None
    model: str = ""
    """As the client or server reports it."""


class Judge(Protocol):
    @property
    def name(self) -> str:
        """Kept with each of its opinions."""

    @property
    def recipient(self) -> str:
        """Who gets the notes, in words for the owner."""

    @property
    def packet_chars(self) -> int:
        """The most that one request should hold."""

    def ask(self, instructions: str, packet: str, cancel: threading.Event) -> Reply:
        """Raises JudgeError, or CancelledError soon after `cancel` is set."""


def without_thinking(reply: Reply) -> Reply:
    text = reply.text
    while thinking := _THINKING.match(text):
        if not thinking[1]:
            return reply._replace(text="", is_cut_off=True)
        text = text[thinking.end() :]
    return reply._replace(text=_UNOPENED.split(text, maxsplit=1)[-1].strip())


def field(data: object, *path: str | int) -> object:
    """A value inside another program's JSON, or None."""
    for step in path:
        try:
            data = data[step]  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return data


def text_at(data: object, *path: str | int) -> str:
    value = field(data, *path)
    return value if isinstance(value, str) else ""


def tokens_at(usage: object, *names: str) -> int | None:
    """The sum of those that are given."""
    counts = [count for name in names if isinstance(count := field(usage, name), int)]
    return sum(counts) if counts else None


def one_line(said: str) -> str:
    """Cut between words, since half a credential would escape the mask."""
    line = " ".join(said.split())
    return line if len(line) <= _MOST_QUOTED_CHARS else f"{line[:_MOST_QUOTED_CHARS].rpartition(' ')[0]} …"
