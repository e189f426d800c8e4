"""A file of the prompt: its budget, its text, and what it omits."""

from textual.content import Content

from curator.service.prompt import PromptFile
from curator.text.remarks import remarks_in
from curator.text.terminal import printable_line
from curator.views.prompt import budget_in_words
from curator_tui.drawing.wrapped_text import GOOD, MUTED, WARY, TextBlock, literal

_BAR_CELLS = 16
_MARGIN_CELLS = 5


def file_row(file: PromptFile) -> Content:
    row = literal(printable_line(file.name), "bold")
    if file.budget:
        used = min(_BAR_CELLS, max(1, round(_BAR_CELLS * file.size / file.budget)))
        style = GOOD if all(entry.kept for entry in file.entries) else WARY
        row += literal(f"  {'━' * used}", style) + literal("─" * (_BAR_CELLS - used), MUTED)
    return row + "\n  " + literal(budget_in_words(file), MUTED)


def draw_view(file: PromptFile) -> TextBlock:
    block = TextBlock()
    for line in file.content.rstrip("\n").split("\n"):
        ours = next((each for each in remarks_in(line) if line.endswith(each)), "")
        block.add(
            literal(line.removesuffix(ours), "bold" if line.startswith("#") else "") + literal(ours, WARY)
        )
    return block


def draw_left_out(file: PromptFile) -> TextBlock:
    block, section = TextBlock(), ""
    left_out = [entry for entry in file.entries if not entry.kept]
    for entry in left_out:
        if entry.section != section:
            block.heading(section := entry.section)
        block.add(literal(entry.text), literal(f"{entry.lines[0] or '':>{_MARGIN_CELLS - 1}} ", MUTED))
        block.add(literal(entry.why, MUTED), literal(" " * _MARGIN_CELLS))
    return block if left_out else block.add(literal("Every entry of this file is in the prompt.", MUTED))
