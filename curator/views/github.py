"""Findings as workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from collections.abc import Iterator

from curator.service.publishing import PublicFinding
from curator.text.plurals import counted
from curator.text.terminal import printable_line

_LEVELS = {"high": "error", "medium": "warning", "low": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def workflow_commands(findings: list[PublicFinding], warnings: list[str], known: int) -> Iterator[str]:
    # The runner shows only a step's first ten warnings.
    for warning in warnings:
        yield _command("warning", [warning], title="curator")
    for finding in findings:
        first, last = finding.lines
        # The log shows the message alone, so that names the place too.
        lines = [f"{finding.file}:{first}: {finding.message}"]
        lines += [f"see {cited.place}: {cited.quote}" for cited in finding.evidence]
        title = f"curator ({finding.check})"
        yield _command(
            _LEVELS[finding.confidence], lines, file=finding.file, line=first, endLine=last, title=title
        )
    yield f"curator: {counted(len(findings), 'finding')}" + f", and {known:,} in the baseline" * bool(known)


def _command(level: str, lines: list[str], **properties: str | int) -> str:
    listed = (f"{key}={_inert(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items())
    message = "\n".join(map(_inert, lines)).translate(_IN_MESSAGE)
    return f"::{level} {','.join(listed)}::{message}"


def _inert(text: str) -> str:
    """The runner's older syntax, `##[command]`, counts anywhere in a line."""
    return printable_line(text).replace("##[", "## [")
