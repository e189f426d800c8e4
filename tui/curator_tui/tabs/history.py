"""The journal, where any operation can be reverted."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content

from curator.service import review
from curator.service.review import Diff, Operation
from curator.text.plurals import counted
from curator_tui.drawing.operations import draw_operation, operation_row, operation_title
from curator_tui.drawing.wrapped_text import MUTED, TextBlock, literal
from curator_tui.panes import Rows
from curator_tui.review_state import ReviewState
from curator_tui.tabs.tab import CuratorTab, key


class HistoryTab(CuratorTab):
    TITLE = "History"
    ABOUT = "Every edit and decision, newest first. Reverting one is recorded too, and can be reverted."
    MARKS: ClassVar[Mapping[str, str]] = {
        "●": "It stands",
        "↶": "It was undone",
        "○": "An overlay that retired, because the file now agrees",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "history.revert", "r", "Revert", "Take back this operation, and keep the later ones", footer=True
        ),
        Binding("space", "read(1)", "Read on", False, tooltip="Scroll the diff down", id="history.read_on"),
        Binding("b", "read(-1)", "Read back", False, tooltip="Scroll the diff up", id="history.read_back"),
    ]

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.operations: list[Operation] = []
        self.rows = Rows(classes="pane index first")
        self.rows.border_title = "Journal"

    @property
    def selected(self) -> Operation | None:
        return None if self.rows.highlighted is None else self.operations[self.rows.highlighted]

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self.rows
            yield self.reader

    def draw(self, state: ReviewState) -> None:
        """The journal does not depend on the report, so it can be used even when the scan fails."""

    def show_notice(self, notice: Content) -> None:
        """Nor does it wait for the scan."""

    def enter(self) -> None:
        super().enter()
        self.journal_changed()

    def journal_changed(self) -> None:
        if self.main.tab is self:
            self.fetch("log", partial(review.log, self.main.root), self._show_log)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            (bool(self.selected and self.selected.state == "active") or None) if action == "revert" else True
        )

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()
        if operation := self.selected:
            self.reader.border_title = operation_title(operation)
            self.reader.scroll_home(animate=False, immediate=True)
            self._show(operation, ())
            self.fetch(
                "diffs", partial(review.diffs, self.main.root, operation.id), partial(self._show, operation)
            )

    def action_revert(self) -> None:
        if self.selected:
            self.main.decisions.undo([self.selected.id])

    def action_read(self, pages: int) -> None:
        self.reader.turn(pages)

    def _show(self, operation: Operation, diffs: Sequence[Diff]) -> None:
        self.text.update(draw_operation(operation, diffs))

    def _show_log(self, operations: list[Operation]) -> None:
        self.rows.border_subtitle = counted(len(operations), "operation")
        if not operations:
            hint = literal("Each edit and decision will be listed here, and can be reverted.", MUTED)
            self.text.update(TextBlock().add(literal("Nothing has been changed yet.", "bold")).add(hint))
        if operations != self.operations:
            # At the top, the cursor stays on the newest.
            wanted = self.selected.id if self.selected and self.rows.highlighted else ""
            self.operations = operations
            self.rows.set_options(map(operation_row, operations))
            self.rows.highlighted = next((at for at, each in enumerate(operations) if each.id == wanted), 0)
