"""The tabs. To add one, subclass `CuratorTab` in a file of its own and list it here."""

from curator_tui.tabs import health, history, memory, prompt, review
from curator_tui.tabs.tab import CuratorTab

TABS: tuple[type[CuratorTab], ...] = (
    review.ReviewTab,
    memory.MemoryTab,
    history.HistoryTab,
    prompt.PromptTab,
    health.HealthTab,
)
