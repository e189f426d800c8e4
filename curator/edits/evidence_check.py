"""Read a fix's evidence again from its source, so that nothing is written on the cache's word alone."""

import re
from collections.abc import Iterable

from curator.corvin.finding import Finding
from curator.corvin.grouping import unfolded
from curator.corvin.report import Report
from curator.integrity import drop_database
from curator.retrieval.code import Code
from curator.retrieval.indexing import passages_written
from curator.retrieval.passage import Citation
from curator.retrieval.reader import index_path
from curator.retrieval.transcripts import passages_said
from curator.text.credentials import MASK, mask
from curator.text.plain import split_lines

# Planning reads the grounds of these from the files.
_CHECKED_IN_PLANNING = ("merge", "restore")


def groundless(report: Report, findings: Iterable[Finding]) -> dict[str, str]:
    """Why each of these fixes is refused, by finding id. If any is, the index is dropped.

    Call it before a batch's first edit, which may change a line that another finding cites.
    """
    proposed = {
        each.id: each.fix for each in (*(s.finding for s in report.set_aside), *unfolded(report.findings))
    }
    sources, refused = _Sources(report), {}
    for finding in findings:
        fix = finding.fix
        # The owner's own wording rests on the owner.
        if not fix or fix.action in _CHECKED_IN_PLANNING or fix != proposed.get(finding.id, fix):
            continue
        # Its fix takes no word from its evidence, which is a transcript that the host may have deleted.
        if finding.check == "untrusted":
            continue
        # Its evidence is git's and the tracked files', which the index does not hold.
        if finding.check == "dead-ref" and not finding.model:
            continue
        if lost := next((cited for cited in finding.evidence if not sources.hold(cited)), None):
            refused[finding.id] = (
                f"its evidence is not in {lost.place}: that has changed, or the cache was damaged. "
                "The cache has been dropped; scan again"
            )
    if refused:
        drop_database(index_path(report.workspace.cache_dir))
    return refused


class _Sources:
    def __init__(self, report: Report) -> None:
        self._workspace, self._known = report.workspace, report.known_credentials
        self._code = Code(report.workspace, report.as_of, report.known_credentials)
        self._overlaid, self._tracked = report.overlaid, self._code.tracked
        self._texts: dict[tuple[str, str], list[str]] = {}

    def hold(self, cited: Citation) -> bool:
        """Anywhere in the file or session, since lines may have been added above it."""
        if not (cited.session or self._workspace.file(cited.file)) and self._code.holds(cited):
            return True
        texts, quote = self._read(cited.file, cited.session), cited.quote
        if cited.session and MASK in quote:
            # Other conversations may have shown more to be masked, which also moves where a turn is cut.
            pattern = ".{1,4000}?".join(map(re.escape, quote.strip("…").split(MASK)))
            return bool(re.search(pattern, " ".join(texts)))
        start, end = ".*" * quote.startswith("…"), ".*" * quote.endswith("…")
        whole = re.compile(start + re.escape(" ".join(quote.strip("…").split())) + end)
        return any(map(whole.fullmatch, texts))

    def _read(self, name: str, session: str) -> list[str]:
        if (name, session) not in self._texts:
            if session:
                texts = passages_said(self._workspace, name, session)
            else:
                file = self._workspace.file(name)
                texts = passages_written(file, self._known) if file else self._lines(name)
                texts = [*texts, *(entry.body for entry in self._overlaid if entry.file == name)]
            self._texts[name, session] = [" ".join(text.split()) for text in texts]
        return self._texts[name, session]

    def _lines(self, name: str) -> list[str]:
        """Of a manifest or another file of the project."""
        return [mask(line, self._known) for line in split_lines(self._tracked.text(name))]
