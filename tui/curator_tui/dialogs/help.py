"""The keys and marks of the tab that is open."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from curator_tui.dialogs.dialog import Dialog
from curator_tui.drawing.wrapped_text import LINK, TextBlock, literal
from curator_tui.panes import Reader


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "cancel", "Close", id="help.close")]

    def __init__(self, about: str, sections: Mapping[str, Mapping[str, str]]) -> None:
        super().__init__()
        self.block = TextBlock().add(literal(about))
        for title, meanings in sections.items():
            if meanings:
                self.block.heading(title)
            for key, meaning in meanings.items():
                self.block.add(literal(meaning), literal(f"{key:>8}  ", f"bold {LINK}"))

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Help"
            box.border_subtitle = "↓ scroll · esc close"
            yield Reader(Static(self.block))
