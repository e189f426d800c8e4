"""The line above the keys: what just happened on the left, standing facts on the right."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from curator.service.background.status import RunState
from curator.service.background.timing import local_time
from curator.text.terminal import printable_line
from curator_tui.drawing.wrapped_text import BAD, LINK, MUTED, WARY, literal

_BAR_CELLS = 10


class StatusLine(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.news = Static(id="news")
        self._facts = Static(id="facts")
        self._by_topic: dict[str, Content] = {}
        self._under_way = Content("")

    def compose(self) -> ComposeResult:
        yield self.news
        yield self._facts

    def say(self, news: str, style: str = "") -> None:
        self.news.update(literal(printable_line(news), style))

    def set_fact(self, topic: str, fact: Content) -> None:
        """It stays until the next one on its topic."""
        self._by_topic[topic] = fact
        self._draw_facts()

    def set_task(self, progress: Content) -> None:
        """It takes the place of the facts, until an empty one is set."""
        self._under_way = progress
        self._draw_facts()

    def _draw_facts(self) -> None:
        facts = literal(" · ", MUTED).join(filter(None, self._by_topic.values()))
        self._facts.update(self._under_way or facts)


def runs_fact(runs: RunState) -> Content:
    """Nothing where runs have never been used."""
    last = local_time(runs.last_success) if runs.last_success else ""
    if runs.last_status == "failed":
        return literal("last run failed", BAD)
    if runs.is_overdue:
        return literal(
            f"runs overdue, last {last.split()[0]}" if last else "runs overdue",
            BAD if runs.is_scheduled else WARY,
        )
    if runs.last_status == "degraded":
        return literal("last run degraded", WARY)
    return literal(f"run {last}" if last else "", MUTED)


def progress_bar(step: str, done: int, total: int) -> Content:
    filled = _BAR_CELLS * done // max(total, 1)
    return (
        literal(f"{step} ", MUTED) + literal("━" * filled, LINK) + literal("┄" * (_BAR_CELLS - filled), MUTED)
    )
