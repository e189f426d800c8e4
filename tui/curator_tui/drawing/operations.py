"""An operation of the journal: as a row, and in full."""

from collections.abc import Sequence

from textual.content import Content

from curator.service.review import Diff, Operation, Outcome
from curator.text.plain import plain, shorten
from curator.text.terminal import printable_line
from curator.views.page import place
from curator_tui.drawing.diffs import add_change, add_patch
from curator_tui.drawing.wrapped_text import GOOD, LINK, MUTED, WARY, TextBlock, literal

_KINDS = {"edit": GOOD, "overlay": WARY, "undo": WARY}
_STATES = {"active": "● ", "undone": "↶ ", "retired": "○ "}


def operation_row(operation: Operation) -> Content:
    style = _KINDS.get(operation.kind, LINK) if operation.state == "active" else MUTED
    summary = literal(printable_line(operation.summary), "" if operation.state == "active" else MUTED)
    return (
        literal(f"{_STATES[operation.state]}{operation.kind:<8}", f"bold {style}")
        + literal(f"{operation.time.astimezone():%m-%d %H:%M}  ", MUTED)
        + summary
        + literal(f"\n  {shorten(plain(operation.new or operation.old), 200)}", MUTED)
    )


def operation_title(operation: Operation) -> Content:
    where = literal(place(operation.file, operation.line), LINK)
    return where + literal(f" · {operation.kind} · {operation.state}", MUTED)


def draw_trial(outcome: Outcome) -> TextBlock:
    """What a dry run found. The files that only take in what leaves are named, and not shown."""
    block = TextBlock()
    others = [diff.file for diff in outcome.diffs if diff.file != outcome.file]
    kept = f"What leaves is kept in {', '.join(others)}. " if others else ""
    block.add(literal(f"{kept}Undo with u.", MUTED))
    for diff in outcome.diffs:
        if diff.file == outcome.file:
            add_patch(block, diff.text)
    return block


def draw_operation(operation: Operation, diffs: Sequence[Diff] = ()) -> TextBlock:
    block = TextBlock().add(literal(operation.summary, "bold"))
    when = f"{operation.time.astimezone():%Y-%m-%d %H:%M}"
    block.add(literal(f"{when} · source: {operation.source} · id {operation.id}", MUTED))
    if operation.kind == "overlay" and operation.state == "active":
        block.add(literal("The file is unchanged; the hooks tell the fix. See `curator handoff`.", WARY))
    for diff in diffs:
        add_patch(block, diff.text)
    if not diffs and operation.kind in ("edit", "overlay"):
        add_change(block.add(), operation.old, operation.new)
    elif not diffs and operation.old:
        block.add().add(literal(operation.old), literal("▌  ", MUTED), literal("▌  ", MUTED))
    return block
