"""The review app, driven by its keys."""

import asyncio
import time
from contextlib import asynccontextmanager
from datetime import date
from functools import wraps

from builders import TODAY
from curator_tui.app import CuratorApp

PATIENCE_SECONDS = 60


def piloted(test):
    """Lets a test be a coroutine."""

    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class Owner:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.app.animation_level = "none"
        self.review, self.memory, self.history = self.app.tabs[:3]

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, self.sees
            await asyncio.sleep(0.01)
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.until(lambda: not self.app.is_busy)

    async def await_judge(self):
        await self.until(lambda: not self.app.judging.is_running and not self.app.is_busy)

    async def select(self, words):
        wanted = [words in finding.entry.text for finding in self.review.shown].index(True)
        await self.press("g", *"j" * wanted)

    @property
    def queue(self):
        return [finding.entry.body for finding in self.review.shown]

    @property
    def sees(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def warnings(self):
        return " ".join(each.message for each in self.app._notifications)


@asynccontextmanager
async def reviewing(scratch, size=(130, 40), wait=True, notifications=False, **options):
    app = CuratorApp(scratch.root, date.fromisoformat(TODAY), **options)
    async with app.run_test(size=size, notifications=notifications) as pilot:
        owner = Owner(pilot)
        if wait:
            await owner.press()
        yield owner
