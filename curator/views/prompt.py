"""Why each entry is in the prompt or out of it."""

from rich.text import Text

from curator.service.prompt import Prompt, PromptEntry, PromptFile
from curator.text.plain import plain, shorten
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator.views.page import Page, literal

_LONGEST_TEXT = 70
_STYLES = {"in": "green", "corrected": "yellow", "out": "red"}


def print_explanation(page: Page, prompt: Prompt) -> None:
    for position, file in enumerate(prompt.files):
        if position:
            page.print()
        page.paragraph(Text.assemble((printable_line(file.name), "bold cyan"), "  ", budget_in_words(file)))
        for entry in file.entries:
            state = state_of(entry)
            words = literal(shorten(plain(entry.text) or entry.text, _LONGEST_TEXT))
            line = Text.assemble((state, _STYLES[state]), "  ", words, "  ", literal(entry.why, "dim"))
            page.field(str(entry.lines[0] or "overlay"), line)
            if state == "corrected":
                page.field("", literal(entry.correction, "italic"))
    if prompt.audience == "group":
        page.paragraph("A group gets no memory file, no USER.md, no diary and no correction.")


def state_of(entry: PromptEntry) -> str:
    return "out" if not entry.kept else "corrected" if entry.correction else "in"


def budget_in_words(file: PromptFile) -> str:
    size = (
        counted(file.size, "character")
        if file.budget is None
        else f"{file.size:,} of {file.budget:,} characters"
    )
    states = [state_of(entry) for entry in file.entries]
    counts = ((states.count("corrected"), "corrected"), (states.count("out"), "left out"))
    return ", ".join([size, *(f"{count:,} {label}" for count, label in counts if count)])
