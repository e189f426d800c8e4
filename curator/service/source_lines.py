"""Look at the files behind a report: the lines around a quote, the host's cuts, and what has changed."""

from collections.abc import Iterable
from pathlib import Path

from curator.context.prompt.host_view import host_fits
from curator.corvin.report import Report
from curator.retrieval.passage import Citation
from curator.settings import FILE_NAME
from curator.text.credentials import mask
from curator.text.plain import split_lines
from curator.workspace import Workspace
from curator.workspace.loading import read_file

__all__ = ["NEIGHBOURS", "SourceLines", "Stamps", "Surroundings", "host_fits", "stamps_of"]

Surroundings = list[tuple[int, str]]
"""Masked lines, each with its number."""
Stamps = dict[Path, tuple[int, int, int]]

NEIGHBOURS = 2


class SourceLines:
    """Reads the lines around quotes, masked. Each file is read once."""

    def __init__(self, report: Report) -> None:
        self._workspace = report.workspace
        self._credentials = report.known_credentials
        self._lines: dict[str, list[str]] = {}

    def surroundings(self, quotes: Iterable[Citation]) -> dict[Citation, Surroundings]:
        """The cited lines and their neighbours. Empty where the source is no file of the workspace."""
        return {cited: self._around(cited) for cited in quotes}

    def known(self, quotes: Iterable[Citation]) -> dict[Citation, Surroundings]:
        """The same, as far as it takes no reading."""
        return self.surroundings(cited for cited in quotes if cited.file in self._lines)

    def _around(self, cited: Citation) -> Surroundings:
        if cited.session:
            return []
        first, last = cited.lines
        lines = self._read(cited.file)
        numbers = range(max(1, first - NEIGHBOURS), min(len(lines), last + NEIGHBOURS) + 1)
        return [(number, lines[number - 1]) for number in numbers if lines[number - 1].strip()]

    def _read(self, name: str) -> list[str]:
        if name not in self._lines:
            file = self._workspace.file(name)
            text = read_file(file) if file else None
            masked = mask(text.text, {*self._credentials, *text.credentials()[1]}) if text else ""
            self._lines[name] = split_lines(masked)
        return self._lines[name]


def stamps_of(workspace: Workspace) -> Stamps:
    """Differs whenever a file that a scan reads is written, added or removed."""
    others = [workspace.root / FILE_NAME, *workspace.state_dir.glob("*.jsonl")]
    stamps = {}
    for path in (*(file.path for file in (*workspace.static, *workspace.sources)), *others):
        try:
            status = path.stat()
        except OSError:
            continue
        stamps[path] = status.st_size, status.st_mtime_ns, status.st_ino
    return stamps
