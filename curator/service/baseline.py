"""A committed list of the findings that a team knows of, so that only new ones fail its build."""

import re
from dataclasses import replace
from pathlib import Path

from curator import system
from curator.corvin.report import Report, SetAside
from curator.errors import CuratorError
from curator.hosts.common.reach import real
from curator.service.publishing import PublicFinding, Publisher
from curator.text.decoding import UnreadableError, decode, read_bytes
from curator.text.plain import split_lines
from curator.text.terminal import printable_line

_HEADER = "# curator baseline 1"
_ROW = re.compile(r".+: [a-z-]+ ([0-9a-f]{16})")


def read_baseline(path: Path) -> frozenset[str]:
    """The fingerprints. Raises CuratorError."""
    remedy = f"`curator scan --write-baseline {path}` writes it."
    if not path.exists():
        raise CuratorError(f"There is no baseline at {path}. {remedy}")
    lines = _lines(path)
    if _HEADER not in lines:
        raise CuratorError(f"{path} is not a baseline: it lacks the line {_HEADER!r}.")
    known = set()
    for number, line in enumerate(lines, 1):
        if row := _ROW.fullmatch(line):
            known.add(row[1])
        elif line and not line.startswith("#"):
            raise CuratorError(f"The baseline {path} is damaged at line {number}. {remedy}")
    return frozenset(known)


def write_baseline(path: Path, findings: list[PublicFinding]) -> None:
    """Sorted, and a line for each, so that git can merge it. It replaces no other kind of file."""
    if path.exists() and any(lines := _lines(path)) and _HEADER not in lines:
        raise CuratorError(f"{path} is not a baseline, so it is left as it is. Name another file.")
    rows = sorted(f"{printable_line(each.file)}: {each.check} {each.fingerprint}" for each in findings)
    try:
        system.replace_file(real(path), "\n".join([_HEADER, *rows, ""]).encode(), 0o644)
    except OSError as error:
        raise CuratorError(f"The baseline {path} cannot be written: {error.strerror}.") from error


def without_known(report: Report, publisher: Publisher, known: frozenset[str]) -> Report:
    old = [found for found in report.findings if publisher.fingerprints.get(found) in known]
    return replace(
        report,
        findings=[found for found in report.findings if publisher.fingerprints.get(found) not in known],
        set_aside=(*report.set_aside, *(SetAside(found, "baselined") for found in old)),
    )


def _lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in split_lines(decode(read_bytes(path)).text)]
    except UnreadableError as error:
        raise CuratorError(f"The baseline {path} {error}.") from error
