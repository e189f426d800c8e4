"""Which findings are on show: their order, the filters, and the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from curator.service.results import Finding, Report
from curator.views.findings import SHOWN_OF_A_RUN, long_runs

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


def queue_of(report: Report, earlier: Sequence[Finding] = ()) -> list[Finding]:
    """The report's order, in which a long run yields to the other findings after its first few.

    Those that were in the `earlier` queue keep its order, so that nothing moves past the cursor,
    and those that stood there alone join no group.
    """
    apart = {finding.id for finding in earlier}
    findings = [
        each
        for found in report.folded
        for each in (found.members if any(member.id in apart for member in found.members) else [found])
    ]
    sure = [finding for finding in findings if finding.confidence != "low"]
    runs = long_runs(sure, {file.name for file in report.workspace.static})
    # Of those that yield, the ones that a key can fix come back first, unless the owner has taught otherwise.
    is_learned = report.trial and report.trial.state == "learned"
    turns = {each.id: 1 if each.fix or is_learned else 2 for run in runs for each in run[SHOWN_OF_A_RUN:]}
    queue = sorted(findings, key=lambda each: (each.confidence == "low", turns.get(each.id, 0)))
    places = {finding.id: at for at, finding in enumerate(earlier)}
    place = -1
    for finding in queue:
        # A new finding follows the one that it follows in the report.
        place = places.setdefault(finding.id, place)
    return sorted(queue, key=lambda each: (each.confidence == "low", places[each.id]))


def page_of(position: int, total: int) -> range:
    """The positions that share a page with this one."""
    start = position - position % PAGE_SIZE
    return range(start, min(start + PAGE_SIZE, total))
