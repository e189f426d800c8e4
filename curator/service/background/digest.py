"""The page that a run leaves for the owner."""

import re
from collections.abc import Collection, Sequence

from curator.corvin.finding import Finding
from curator.edits.results import Operation
from curator.service.background.records import Step, status_of
from curator.service.background.timing import local_time
from curator.text.hidden import without_hidden
from curator.text.terminal import printable

_MOST_LISTED = 8
_LONGEST_TEXT = 200
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|]")


def digest_of(
    started: int,
    steps: tuple[Step, ...],
    waiting: Sequence[Finding] | None,
    known: Collection[str],
    applied: Sequence[Operation],
) -> str:
    """`waiting` is None when the run got no scan. `known` holds the ids that the run before it left."""
    lines = [f"# Memory curation, {local_time(started)}", "", f"Status: {status_of(steps)}."]
    lines += _section("Went wrong", [f"- {step.name}: {_inert(step.error)}" for step in steps if step.error])
    if waiting is not None:
        new = [found for found in waiting if found.id not in known]
        lines += _section("New", [_finding(found, with_quote=True) for found in new]) or [
            "",
            "Nothing is new.",
        ]
        lines += _section("Still waiting", [_finding(found) for found in waiting if found.id in known])
    lines += _section(
        "Applied unasked in the last week",
        [
            f"- {_inert(f'{op.file}:{op.line}: {op.summary}')}. `curator undo {_inert(op.id)}`"
            for op in applied
        ],
    )
    if waiting:
        lines += ["", "Go through the queue with `curator review`."]
    return "\n".join(lines) + "\n"


def _section(title: str, items: list[str]) -> list[str]:
    rest = [f"- … and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return ["", f"## {title} ({len(items):,})", "", *items[:_MOST_LISTED], *rest] if items else []


def _finding(found: Finding, *, with_quote: bool = False) -> str:
    text = f"- **{found.check}** {_inert(found.file)}:{found.lines[0]}: {_inert(found.message)} `{found.id}`"
    if with_quote:
        text += f"\n  - Entry: {_inert(found.entry.body)}"
        text += "".join(
            f"\n  - See {_inert(each.place)}: {_inert(each.quote)}" for each in found.evidence[:1]
        )
    return text


def _inert(text: str) -> str:
    """On one line, and unable to become a link, an image or HTML in whatever shows the page."""
    line = " ".join(without_hidden(text).split())
    line = line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…"
    return _MARKUP.sub(r"\\\g<0>", printable(line))
