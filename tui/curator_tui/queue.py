"""Which findings are on show: the filters, and the page."""

from collections.abc import Iterable
from dataclasses import dataclass

from curator import Finding

PAGE_SIZE = 20


@dataclass(frozen=True, slots=True)
class Filter:
    check: str = ""
    file: str = ""
    words: str = ""
    doubtful: bool = False
    """Findings of low confidence are shown too."""

    def keep(self, findings: Iterable[Finding]) -> list[Finding]:
        return [finding for finding in findings if self._admits(finding)]

    def in_words(self) -> str:
        parts = self.check, self.file, self.words and f"“{self.words}”", self.doubtful and "with low"
        return " · ".join(part for part in parts if part)

    def _admits(self, finding: Finding) -> bool:
        text = f"{finding.check} {finding.file} {finding.message} {finding.entry.text}".casefold()
        return (
            (self.doubtful or finding.confidence != "low")
            and self.check in ("", finding.check)
            and self.file in ("", finding.file)
            and all(word in text for word in self.words.casefold().split())
        )


def page_of(position: int, total: int) -> range:
    """The positions that share a page with this one."""
    start = position - position % PAGE_SIZE
    return range(start, min(start + PAGE_SIZE, total))
