"""Changes to a host's settings."""

import shlex
from difflib import unified_diff
from typing import TYPE_CHECKING

from curator.text.credentials import mask
from curator.text.plain import split_lines
from curator.views.page import Page, literal

if TYPE_CHECKING:
    from curator.service.results import Change

_STYLES = {"+": "green", "-": "red", "@": "dim"}


def show_changes(page: Page, changes: "list[Change]") -> None:
    for change in changes:
        verb = "create" if change.before is None else "delete" if change.after is None else "change"
        what = f"run {shlex.join(change.command)}" if change.command else f"{verb} {change.path}"
        page.print(literal(what, "bold"))
        if change.is_ours:
            continue
        # No lines of context: a host's settings are full of keys.
        old, new = _lines(change.before), _lines(change.after)
        for line in list(unified_diff(old, new, n=0, lineterm=""))[2:]:
            page.print(literal(line, _STYLES[line[0]]))
    if changes:
        page.print()


def _lines(text: str | None) -> list[str]:
    return split_lines(mask(text).rstrip("\r\n")) if text else []
