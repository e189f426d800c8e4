"""Show what is about to be done, and ask."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Static

from curator_tui.dialogs.dialog import Dialog
from curator_tui.drawing.wrapped_text import TextBlock, literal
from curator_tui.panes import Reader


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "Reader"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "agree", "Yes", id="dialog.yes"),
        Binding("n", "cancel", "No", id="dialog.no"),
        Binding("space", "read(1)", "Read on", id="dialog.read_on"),
        Binding("b", "read(-1)", "Read back", id="dialog.read_back"),
    ]

    def __init__(self, title: str, block: TextBlock, verb: str) -> None:
        super().__init__()
        self._title, self.block, self._verb = title, block, verb

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = literal(self._title)
            yield Reader(Static(self.block))
            with Horizontal(classes="buttons"):
                yield Button(f"y  {self._verb}", "primary", action="screen.agree", id="yes", compact=True)
                yield Button("n  Cancel", action="screen.cancel", id="no", compact=True)

    def action_read(self, pages: int) -> None:
        self.query_one(Reader).turn(pages)

    def action_agree(self) -> None:
        self.dismiss(True)
