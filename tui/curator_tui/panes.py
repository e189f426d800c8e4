"""The lists, readers and search boxes that tabs and dialogs are made of."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, OptionList

WIDE = 110
"""From this many columns, panes stand side by side."""


class Rows(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", "Down", show=False, id="list.down"),
        Binding("k", "cursor_up", "Up", show=False, id="list.up"),
        Binding("g", "first", "First", show=False, id="list.first"),
        Binding("G", "last", "Last", show=False, id="list.last"),
    ]

    def centre(self) -> None:
        """Scroll the cursor to the middle, so that what follows it shows too."""
        if self.highlighted is not None and (line := self._index_to_line.get(self.highlighted)) is not None:
            self.scroll_to(y=line - self.size.height // 2, animate=False)


class Reader(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", "Down", show=False, id="reader.down"),
        Binding("k", "scroll_up", "Up", show=False, id="reader.up"),
    ]

    hint: str | None = None
    """For the bottom edge, which also says when there is more below."""

    def on_mount(self) -> None:
        for name in ("virtual_size", "scroll_y"):
            self.watch(self, name, self._note_move, init=False)

    def set_hint(self, *parts: str) -> None:
        self.hint = " · ".join(filter(None, parts))
        self._draw_edge()

    def _note_move(self) -> None:
        self.call_after_refresh(self._draw_edge)

    def _draw_edge(self) -> None:
        if self.hint is not None:
            more = "↓ space for more" if self.scroll_y < self.max_scroll_y else ""
            self.border_subtitle = " · ".join(filter(None, (more, self.hint)))

    def turn(self, pages: int) -> None:
        """Scroll by half pages, so that the eye keeps its place."""
        self.scroll_relative(y=pages * max(1, self.size.height // 2), animate=False)


class Search(Input):
    """Takes up room only while it is in use."""

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=f"{placeholder} · enter to go on · esc to clear", compact=True)
        self.display = False

    def open(self) -> None:
        self.display = True
        # At once, or the first letters typed would be taken for commands.
        self.screen.set_focus(self)

    def on_blur(self) -> None:
        self.display = bool(self.value)

    def close(self) -> None:
        self.clear()
        self.display = False
