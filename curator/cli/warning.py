"""Name the transcripts that could not be read, for the commands that print no report."""

from datetime import date
from pathlib import Path

import click


def warn_of_unread(workspace: Path | None, transcripts: tuple[str, ...], as_of: date | None) -> None:
    if not transcripts:
        return
    from curator.service.scan import problems
    from curator.text.terminal import printable_line

    for problem in problems(workspace, as_of=as_of, transcripts=transcripts):
        click.echo(printable_line(f"warning: {problem.file}: {problem.message}"), err=True)
