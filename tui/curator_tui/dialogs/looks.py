"""The entries that are worth a look, each beside its later note."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from curator.service.results import Assessment
from curator.views.report import WORTH_A_LOOK
from curator_tui.dialogs.dialog import Dialog
from curator_tui.drawing.entries import add_look
from curator_tui.drawing.wrapped_text import TextBlock, literal
from curator_tui.panes import Rows


class Looks(Dialog[Assessment]):
    def __init__(self, stalest: Sequence[Assessment]) -> None:
        super().__init__()
        self._stalest = stalest

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Worth a look"
            box.border_subtitle = "enter show in Memory · esc close"
            yield Static(literal(WORTH_A_LOOK.capitalize()), classes="note")
            yield Rows(*(add_look(TextBlock(), each).add() for each in self._stalest))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._stalest[event.option_index])
