"""After a meant change: `pytest tests/tui/test_tui_snapshots.py --snapshot-update`, and look at them."""

from datetime import date

import pytest
from builders import TODAY
from curator_tui.app import CuratorApp
from growing import grown
from piloting import Owner
from staging import FILES, staged_scan

SMALL, LARGE = (80, 24), (130, 40)
VIEWS = {
    "review": (LARGE, ""),
    "review-small": (SMALL, "j"),
    "review-light": (LARGE, "t j j j"),
    "review-no-colour": (SMALL, ""),
    "memory": (LARGE, "m"),
    "memory-small": (SMALL, "2 G"),
    "health": (LARGE, "5 j j"),
    "health-no-colour": (SMALL, "5 G"),
    "snooze-small": (SMALL, "s"),
    "help-small": (SMALL, "question_mark"),
}


@pytest.mark.parametrize("view", VIEWS)
def test_view(snap_compare, scratch, monkeypatch, view):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("TEXTUAL_THEME", raising=False)
    if view.endswith("no-colour"):
        monkeypatch.setenv("NO_COLOR", "1")
    size, keys = VIEWS[view]

    async def press(pilot):
        await Owner(pilot).press()
        for key in keys.split():
            await Owner(pilot).press(key)

    if view.startswith("health"):
        app = CuratorApp(grown(scratch).root, date.fromisoformat(TODAY))
    else:
        app = CuratorApp(scratch.write(FILES).root, date.fromisoformat(TODAY), scan=staged_scan)
    assert snap_compare(app, terminal_size=size, run_before=press)
