"""The part of a scan that a repository's readers may see: only what its own files already tell them."""

import hashlib
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from curator.checks.registry import CHECKS
from curator.corvin.finding import Finding
from curator.corvin.report import Report
from curator.corvin.verdict import Confidence
from curator.errors import CuratorError
from curator.hosts.common.reach import home_path, is_file, real
from curator.retrieval.passage import Citation
from curator.text.credentials import mask
from curator.text.plain import plain
from curator.text.plurals import counted
from curator.workspace import Workspace
from curator.workspace.git import find_top
from curator.workspace.tracked import TrackedFiles


class PublicFinding(NamedTuple):
    """Files are named from the repository's top."""

    check: str
    confidence: Confidence
    file: str
    lines: tuple[int, int]
    message: str
    evidence: tuple[Citation, ...]
    fingerprint: str


class Publisher:
    """A file is public if git tracks it in plain. Raises CuratorError outside a repository."""

    def __init__(self, report: Report) -> None:
        self._report, self._root = report, report.workspace.root
        top = find_top(self._root)
        tracked = top and TrackedFiles(Workspace(top, report.workspace.settings._replace(exclude=())))
        if not tracked or not tracked.names:
            raise CuratorError(
                f"git lists no files in {self._root}. A baseline and the formats github and sarif "
                "cover only the files that git tracks."
            )
        self._tracked = tracked

    def name_of(self, file: str) -> str:
        """From the repository's top, with links resolved. Empty for a file that is not public."""
        path, top = real(home_path(file) if file.startswith("~/") else self._root / file), self._tracked.root
        name = path.relative_to(top).as_posix() if path.is_relative_to(top) else ""
        return name if name in self._tracked.readable else ""

    @cached_property
    def fingerprints(self) -> dict[Finding, str]:
        """Of the findings in public files. One lasts while the faulty words do, wherever they move."""
        seen: Counter[str] = Counter()
        found = {}
        every = [*self._report.findings, *(each.finding for each in self._report.set_aside)]
        for finding in sorted(every, key=lambda each: (each.confidence == "low", each.lines)):
            if name := self.name_of(finding.file):
                key = f"{finding.check}\0{name}\0{_faulty_words(finding)}"
                seen[key] += 1
                digest = hashlib.sha256(f"{key}\0{seen[key]}".encode("utf-8", "replace"))
                found[finding] = digest.hexdigest()[:16]
        return found

    def findings(self, shown: list[Finding]) -> list[PublicFinding]:
        return [self._public(finding) for finding in shown if finding in self.fingerprints]

    def warnings(self, shown: list[Finding]) -> list[str]:
        """What the scan could not do, and what is left out."""
        problems = self._report.problems
        told = [self._masked(f"{name}: {p.message}") for p in problems if (name := self.name_of(p.file))]
        findings, untold = sum(each not in self.fingerprints for each in shown), len(problems) - len(told)
        if findings or untold:
            told.append(
                f"Left out, since git does not hold their files in plain: {counted(findings, 'finding')} "
                f"and {counted(untold, 'warning')}. `curator scan` shows them."
            )
        return [*told, *filter(None, [self._report.weak_dates])]

    def _public(self, finding: Finding) -> PublicFinding:
        evidence = tuple(
            cited._replace(file=name, quote=self._masked(cited.quote))
            for cited in finding.evidence
            if not cited.session and (name := self.name_of(cited.file))
        )
        message = self._masked(finding.message)
        if self._may_tell_private(finding):
            message = f"The entry {CHECKS[finding.check].summary}. `curator scan` has the private details."
        file, fingerprint = self.name_of(finding.file), self.fingerprints[finding]
        return PublicFinding(
            finding.check, finding.confidence, file, finding.lines, message, evidence, fingerprint
        )

    def _may_tell_private(self, finding: Finding) -> bool:
        """A message repeats its evidence, and a model or an agent may repeat anything that it has read."""
        if finding.model or finding.check == "proposed" or any(cited.session for cited in finding.evidence):
            return True
        named = [cited.file for cited in finding.evidence] + ([finding.fix.target] if finding.fix else [])
        # What is not on the disk is a commit, or a file of the repository's past.
        on_disk = (file for file in named if file.startswith(("~/", "/")) or is_file(self._root / file))
        return not all(map(self.name_of, on_disk))

    def _masked(self, text: str) -> str:
        return mask(text, self._report.known_credentials)


def _faulty_words(finding: Finding) -> str:
    if finding.check == "unloaded":
        # The fault is the file's. Its entry is whichever one the cut happens to fall on.
        return ""
    entry, (first, last) = finding.entry, finding.lines
    if first == entry.first and last >= entry.last:
        return entry.body
    return plain(" ".join(entry.text.split("\n")[max(0, first - entry.first) : last - entry.first + 1]))
