"""What `curator doctor` reports, a section at a time."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from curator.service.doctor.report import examine
from curator.service.results import Report
from curator.views.health import Section, Tone, sections
from curator_tui.drawing.wrapped_text import BAD, GOOD, LINK, MUTED, WARY, TextBlock, literal
from curator_tui.panes import Rows
from curator_tui.review_state import ReviewState
from curator_tui.tabs.tab import CuratorTab, key

_STYLES: dict[Tone, str] = {
    **{"plain": "", "muted": MUTED, "strong": "bold", "plot": LINK},
    **{"good": GOOD, "wary": WARY, "bad": BAD, "command": f"bold {LINK}"},
}


class HealthTab(CuratorTab):
    TITLE = "Health"
    ABOUT = "What to mend, whether search is used and works, and when each file will pass its limit."
    MARKS: ClassVar[Mapping[str, str]] = {
        "✗ ✓": "A problem, with the command for it; something that is in order",
        "━●━": "A measured share, within its 95% interval",
        "?": "A sample that is too small to trust",
        "┄": "The limit",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        key("health.read_on", "space", "Read on", "Scroll the section down", footer=True),
        key("health.read_back", "b", "Read back", "Scroll the section up", footer=True),
    ]

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.sections: list[Section] = []
        self.rows = Rows(classes="pane index first")

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self.rows
            yield self.reader

    def draw(self, state: ReviewState) -> None:
        if not self.sections:
            self.show_notice(literal("Measuring…", MUTED))
        self.fetch("health", partial(_measure, state.as_shown()), self._show_health)

    def on_option_list_option_highlighted(self) -> None:
        self.reader.scroll_home(animate=False, immediate=True)
        self._show_section()

    def action_read_on(self) -> None:
        self.reader.turn(1)

    def action_read_back(self) -> None:
        self.reader.turn(-1)

    def _show_health(self, measured: list[Section]) -> None:
        if measured != self.sections:
            at, self.sections = self.rows.highlighted or 0, measured
            self.rows.set_options(
                literal(f"{each.title:<9}", "bold") + literal(each.headline) for each in measured
            )
            self.rows.highlighted = at
            self._show_section()

    def _show_section(self) -> None:
        section, block = self.sections[self.rows.highlighted or 0], TextBlock()
        for text, tone, margin in section.lines:
            block.add(literal(text, _STYLES[tone]), literal(margin, "" if tone == "plot" else _STYLES[tone]))
        self.reader.border_title = section.title
        self.text.update(block)


def _measure(report: Report) -> list[Section]:
    return sections(examine(report))
