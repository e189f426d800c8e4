"""What the agent will see, how much of each budget it takes, and what was left out."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from curator.service.prompt import Audience, Prompt, PromptFile, build
from curator.text.plurals import counted
from curator_tui.drawing.prompts import draw_left_out, draw_view, file_row
from curator_tui.drawing.wrapped_text import MUTED, TextBlock, literal
from curator_tui.panes import Rows
from curator_tui.review_state import ReviewState
from curator_tui.tabs.tab import CuratorTab, key


class PromptTab(CuratorTab):
    TITLE = "Prompt"
    ABOUT = "Each file as the agent will get it, with its budget and the entries that were left out."
    MARKS: ClassVar[Mapping[str, str]] = {"━": "The part of the file's budget that is used"}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("prompt.left_out", "o", "Left out", "Switch between the view and what it omits", footer=True),
        key("prompt.audience", "a", "Audience", "Switch between a private session and a group", footer=True),
        key("prompt.read_on", "space", "Read on", "Scroll the text down"),
        key("prompt.read_back", "b", "Read back", "Scroll the text up"),
    ]

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.files: list[PromptFile] = []
        self.rows = Rows(classes="pane index first")
        self._audience: Audience = "private"
        self._shows_left_out = False

    @property
    def selected(self) -> PromptFile | None:
        return None if self.rows.highlighted is None else self.files[self.rows.highlighted]

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self.rows
            yield self.reader

    def draw(self, state: ReviewState) -> None:
        self.fetch("prompt", partial(build, state.as_shown(), audience=self._audience), self._show_prompt)

    def on_option_list_option_highlighted(self) -> None:
        self.reader.scroll_home(animate=False, immediate=True)
        self._show_file()

    def action_left_out(self) -> None:
        self._shows_left_out = not self._shows_left_out
        self.on_option_list_option_highlighted()

    def action_audience(self) -> None:
        self._audience = "group" if self._audience == "private" else "private"
        self.state_changed()

    def action_read_on(self) -> None:
        self.reader.turn(1)

    def action_read_back(self) -> None:
        self.reader.turn(-1)

    def _show_prompt(self, prompt: Prompt) -> None:
        wanted = self.selected.name if self.selected else ""
        self.rows.border_title = "A private session" if prompt.audience == "private" else "A group chat"
        self.rows.border_subtitle = counted(sum(file.size for file in prompt.files), "character")
        if prompt.files != self.files:
            self.rows.highlighted, self.files = None, prompt.files
            self.rows.set_options(map(file_row, self.files))
            if self.files:
                # At first, the file with most to say.
                ranks = [(file.name == wanted, file.changed, file.size) for file in self.files]
                self.rows.highlighted = ranks.index(max(ranks))
        self._show_file()

    def _show_file(self) -> None:
        file = self.selected
        self.reader.border_title = "Left out" if self._shows_left_out else "What the agent sees"
        if file is None:
            self.text.update(TextBlock().add(literal("No file is given to this audience.", MUTED)))
        else:
            self.text.update(draw_left_out(file) if self._shows_left_out else draw_view(file))
