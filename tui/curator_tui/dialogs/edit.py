"""Reword an entry, here or in the owner's editor."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Static, TextArea

from curator.errors import CuratorError
from curator.text.terminal import printable
from curator_tui.dialogs.dialog import Dialog
from curator_tui.drawing.diffs import add_line_changes
from curator_tui.drawing.wrapped_text import MUTED, TextBlock, literal
from curator_tui.panes import Reader


class Edit(Dialog[str]):
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", priority=True, id="edit.save"),
    ]

    def __init__(self, title: str, old: str, draft: str) -> None:
        super().__init__()
        self._title, self._old, self._draft = title, old, draft

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = literal(self._title)
            yield Reader(Static(self._change(self._draft), id="change"))
            # A text area hands its characters to the terminal as they are.
            yield TextArea(printable(self._draft), highlight_cursor_line=False)
            with Horizontal(classes="buttons"):
                yield Button("^s  Save", "primary", action="screen.save", compact=True)
                yield Button("esc  Cancel", action="screen.cancel", compact=True)

    def on_mount(self) -> None:
        area = self.query_one(TextArea)
        area.move_cursor(area.document.end)

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self.query_one("#change", Static).update(self._change(event.text_area.text))

    def action_save(self) -> None:
        text = self.query_one(TextArea).text
        self.dismiss(self._draft if text == printable(self._draft) else text.rstrip("\n"))

    def _change(self, new: str) -> TextBlock:
        block = TextBlock()
        add_line_changes(block, self._old, new, only_changes=True)
        return block if block.plain else block.add(literal("What you change will be shown here.", MUTED))


def edit_outside(app: App[Any], draft: str) -> str:
    """Hand the terminal to `$VISUAL` or `$EDITOR`. Raises CuratorError."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise CuratorError("Set $EDITOR to use your own editor, or press e to edit here.")
    with TemporaryDirectory(prefix="curator-") as folder:
        path = Path(folder) / "entry.md"
        path.write_text(draft + "\n", "utf-8")
        try:
            with app.suspend():
                failure = _run(editor, path)
        except SuspendNotSupported:
            failure = _run(editor, path)
        app.refresh()
        if failure:
            raise CuratorError(f"{editor}: {failure}. Nothing was changed.")
        return path.read_text("utf-8").rstrip("\n")


def _run(editor: str, path: Path) -> str:
    # An exception here would leave the app suspended.
    try:
        status = subprocess.run([*shlex.split(editor), str(path)], check=False).returncode
    except (OSError, ValueError) as error:
        return getattr(error, "strerror", None) or str(error)
    return f"it exited with status {status}" if status else ""
