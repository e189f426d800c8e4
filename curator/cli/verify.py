import os
import sys
from collections import Counter
from contextlib import nullcontext
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

import curator
from curator.cli.options import model_options, print_json, report_options, transcripts_option
from curator.errors import CuratorError

if TYPE_CHECKING:
    from curator.api.verify import Summary
    from curator.judging.packets import Packet


@click.command("verify")
@report_options
@transcripts_option
@model_options
@click.option(
    "--file", "files", multiple=True, metavar="NAME", help="Only this file's entries. May be repeated."
)
@click.option(
    "--limit", type=click.IntRange(1, 100_000), metavar="N", help="At most this many packets. Default: 40."
)
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the packets to a new file, for any model to judge.",
)
@click.option(
    "--import",
    "answers",
    type=click.File("rb"),
    metavar="FILE",
    help="Take the answers to exported packets. Needs --model.",
)
def command(
    workspace: Path | None,
    as_of: date | None,
    as_json: bool,
    transcripts: tuple[str, ...],
    model_url: str | None,
    model: str | None,
    files: tuple[str, ...],
    limit: int | None,
    dry_run: bool,
    export: Path | None,
    answers: BinaryIO | None,
) -> None:
    """Ask a model about what rules cannot settle.

    Each packet is one entry with its evidence, with credentials masked. Answers are checked and kept in the
    journal, and show as findings in later scans. No memory file is changed.

    \b
    Examples:
      curator verify --dry-run
      curator verify --model-url http://localhost:11434/v1 --model qwen3
      curator verify --export ~/packets.txt
      curator verify --import ~/answers.jsonl --model my-agent
    """
    from curator.api import verify
    from curator.cli.views.progress import progress_bar

    if sum(map(bool, (dry_run, export, answers))) > 1:
        raise CuratorError("Give only one of --dry-run, --export and --import.")
    if answers and not model:
        raise CuratorError(
            "--import needs --model NAME: an opinion keeps the name of the model that gave it."
        )
    report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    for name in files:
        if name not in report.documents:
            raise CuratorError(f"{name} is not a memory file; choose from {', '.join(report.documents)}")
    if answers and model:
        summary = verify.take_answers(report, answers.read().decode("utf-8-sig", "replace"), model)
        if not summary.opinions and not summary.refused:
            raise CuratorError(
                f"{answers.name} holds no answer; each is a JSON object, as the export describes"
            )
    elif export:
        _hand_over(verify.due_packets(report, model or "", limit, files), export, as_json)
        return
    else:
        judge = verify.configured_judge(report.workspace, model_url, model)
        if dry_run:
            _hand_over(verify.due_packets(report, judge.name if judge else "", limit, files), None, as_json)
            return
        if judge is None:
            raise CuratorError("No model is set up. Give --model-url and --model, or use --export.")
        judge.probe()
        with progress_bar() if sys.stderr.isatty() and not as_json else nullcontext() as progress:
            summary = verify.verify(report, judge, limit=limit, files=files, progress=progress)
    if as_json:
        print_json({"schema": 1, **summary.data()})
    else:
        _print_summary(summary)
    if summary.error:
        raise CuratorError(summary.error)


def _hand_over(packets: "list[Packet]", export: Path | None, as_json: bool) -> None:
    from curator.api.verify import export_text
    from curator.cli.views.page import Page
    from curator.text.plurals import counted

    text = export_text(packets)
    if export and packets:
        # Private memory, so for the owner alone; and never over a file that is there.
        with os.fdopen(os.open(export, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(text.encode("utf-8", "replace"))
    if as_json:
        listed = [{"id": each.id, "file": each.own.file, "text": each.text} for each in packets]
        print_json({"schema": 1, "packets": listed})
    elif not packets:
        click.echo("No entry is due for a second opinion.")
    elif export:
        page = Page()
        page.paragraph(f"Wrote {counted(len(packets), 'packet')} ({len(text):,} characters) to {export}.")
        page.paragraph("Have a model answer them, then run: curator verify --import FILE --model NAME")
    else:
        click.echo(text)


def _print_summary(summary: "Summary") -> None:
    from curator.cli.views.page import Page
    from curator.text.plurals import counted

    page, answered = Page(), len(summary.opinions) + len(summary.refused)
    if not answered:
        if not summary.error:
            page.paragraph("No entry is due for a second opinion.")
        return
    page.paragraph(f"{summary.model} answered {counted(answered, 'packet')}.")
    verdicts, refusals = (each.verdict for each in summary.opinions), (why for _, why in summary.refused)
    for label, counts in (("kept", Counter(verdicts)), ("refused", Counter(refusals))):
        if counts:
            page.field(label, ", ".join(f"{name} ({number})" for name, number in counts.most_common()))
    if any(each.verdict != "holds" for each in summary.opinions):
        page.paragraph("See what it found with `curator review` or `curator scan`.")
