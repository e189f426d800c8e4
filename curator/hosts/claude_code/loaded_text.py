"""How Claude Code reads a memory file: what costs nothing, what is imported, and where the index ends.

Hooks come through here, so it goes by lines instead of importing a Markdown parser.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.hosts.common.limits import Fit, Limit, utf16_units


class Line(NamedTuple):
    number: int
    text: str
    fenced: bool = False


class IndexLimit(Limit):
    """The index keeps its first whole lines. Front matter and stand-alone comments cost nothing."""

    def size(self, text: str) -> int:
        return utf16_units("\n".join(line.text for line in counted_lines(text)))

    def line_count(self, text: str) -> int:
        return len(counted_lines(text))

    def fit(self, text: str, spent: int = 0) -> Fit:
        lines, size, used = counted_lines(text), self.size(text), -1
        for count, line in enumerate(lines, 1):
            used += utf16_units(line.text) + 1
            if self.lines and count > self.lines:
                kept = f"{self.lines:,} of the file's {len(lines):,} lines"
            elif used > self.chars:
                kept = f"{self.chars:,} of the file's {size:,} characters"
            else:
                continue
            cut = range(line.number, lines[-1].number + 1)
            return Fit(size, self.chars, cut, f"Claude Code loads the first {kept}")
        return Fit(size, self.chars)


def counted_lines(text: str) -> list[Line]:
    """The lines that the host keeps before it applies a limit."""
    lines = list(_outside_comments(text.split("\n")))
    filled = [at for at, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def imports_in(text: str) -> list[str]:
    """The paths after `@`, outside code."""
    if "@" not in text:
        return []
    prose = (line.text for line in counted_lines(text) if "@" in line.text and not line.fenced)
    return [
        name.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)*")
        for line in prose
        for name in re.findall(r"(?<![^\s(*])@((?:\\ |[^\s\\]){1,1000})", " ".join(line.split("`")[::2]))
    ]


def is_scoped_rule(text: str) -> bool:
    """A rule with `paths` in its front matter loads only when such a file is opened, unless they name all."""
    lines = text.split("\n")
    front = "\n".join(lines[1 : max(0, _front_matter_length(lines) - 1)])
    if not (paths := re.search(r"""(?m)^["']?paths["']? *:(.*(?:\n(?:[ \t#-].*|\].*|$))*)""", front)):
        return False
    globs = re.findall(r"""[^\s,\[\]"']+""", re.sub(r"\s#.*", "", paths[1]))
    return any(glob.removesuffix("/**") not in ("**", "-", "null", "~") for glob in globs)


def _front_matter_length(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    return next((at + 1 for at in range(1, len(lines)) if lines[at].rstrip() == "---"), 0)


def _outside_comments(lines: list[str]) -> Iterator[Line]:
    skipped = _front_matter_length(lines)
    last_close = max((number for number, line in enumerate(lines, 1) if "-->" in line), default=0)
    fence, in_comment = "", False
    for number, line in enumerate(lines[skipped:], skipped + 1):
        start = line.lstrip()
        if fence:
            fence = "" if start.startswith(fence) else fence
            yield Line(number, line, fenced=True)
        elif in_comment or (start.startswith("<!--") and number <= last_close):
            _, closed, rest = line.partition("-->")
            in_comment = not closed
            if rest.strip():
                yield Line(number, rest)
        else:
            if start.startswith(("```", "~~~")) and "`" not in start.lstrip("`"):
                fence = start[: len(start) - len(start.lstrip(start[0]))]
            yield Line(number, line, fenced=bool(fence))
