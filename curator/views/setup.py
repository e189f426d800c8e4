"""What `curator setup` found, plans, and leaves to do."""

import re
from pathlib import Path

from rich.text import Text

from curator.service.setup import Step
from curator.service.setup_survey import Survey, host_titles
from curator.text.credentials import mask
from curator.text.terminal import printable_line
from curator.views.page import Page, literal

_STYLES = {"to do": "cyan", "done": "green", "cannot": "yellow", "error": "red"}


def words(text: str, style: str = "") -> Text:
    """Masked, on one line, and with the home folder as ~."""
    short = re.sub(rf"(?<![^\s(]){re.escape(str(Path.home()))}(?=/)", "~", text)
    return literal(printable_line(mask(short)), style)


def print_plan(page: Page, found: Survey, steps: list[Step]) -> None:
    page.print(Text("Found", "bold"))
    for workspace in found.workspaces:
        page.field("memory", words(f"{workspace.root} ({host_titles(workspace)})"))
    for agent in found.agents:
        is_taken = any(agent.workspace == workspace.root for workspace in found.workspaces)
        page.field("agent", words(agent.sentence + ("" if is_taken else "; left out")))
    for error in found.errors:
        page.field("skipped", words(error, "yellow"))
    for host in found.hosts_outside_a_project:
        page.field("host", f"{host.title}, which keeps a memory for each project; this folder has none.")
    if not found.workspaces:
        page.field("memory", "None so far.")
    page.print(Text("\nPlan", "bold"))
    for topic, state, summary in dict.fromkeys((step.topic, step.state, step.summary) for step in steps):
        page.field(topic, Text.assemble((f"{state}: ", _STYLES[state]), words(summary)))
    if found.workspaces:
        page.field("review", "Open the findings, if there are any")


def print_heading(page: Page, title: str) -> None:
    page.print()
    page.paragraph(words(title, "bold"))


def print_left(page: Page, left: list[tuple[str, str]]) -> None:
    print_heading(
        page, "Left to do" if left else "Everything is set up. `curator status` says what is waiting."
    )
    for label, advice in left:
        # Not wrapped, so that a command can be copied.
        page.print(Text.assemble((label.rjust(9), "dim"), "  ", words(advice)))
