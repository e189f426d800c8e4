"""Draw docs/review.svg from the demo. Run it with `make screenshot`."""

import asyncio
import os
from pathlib import Path

from curator_tui.app import CuratorApp
from curator_tui.tabs.review import ReviewTab

from curator.service.demo import example_workspace

SIZE = 124, 29
SUBJECT = "staging database"


async def draw(app: CuratorApp) -> str:
    async with app.run_test(size=SIZE) as pilot:
        while app.is_busy:
            await pilot.pause(0.05)
        shown = app.query_one(ReviewTab).shown
        await pilot.press(*"j" * [SUBJECT in finding.entry.text for finding in shown].index(True))
        while app.is_busy:
            await pilot.pause(0.05)
        await pilot.pause()
        return app.export_screenshot(title="curator review", simplify=True)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    with example_workspace() as (folder, last_day):
        picture = asyncio.run(draw(CuratorApp(folder, last_day)))
    Path(__file__).with_name("review.svg").write_text(picture, "utf-8")
