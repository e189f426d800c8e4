"""Pick one of a few things."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from curator_tui.dialogs.dialog import Answer, Dialog
from curator_tui.drawing.wrapped_text import literal
from curator_tui.panes import Rows


class Choose(Dialog[Answer]):
    def __init__(self, title: str, choices: Mapping[str, Answer], note: str = "") -> None:
        super().__init__()
        self._title, self._choices, self._note = title, choices, note

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog narrow") as box:
            box.border_title = literal(self._title)
            box.border_subtitle = "enter choose · esc cancel"
            if self._note:
                yield Static(literal(self._note), classes="note")
            yield Rows(*map(literal, self._choices))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(list(self._choices.values())[event.option_index])
