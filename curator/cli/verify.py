import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

import curator
from curator.cli.options import model_options, print_json, report_options, transcripts_option
from curator.errors import CuratorError
from curator.service.configuration import AGENTS

if TYPE_CHECKING:
    from curator.service.results import Report
    from curator.service.verify import Judge, Plan, Summary


@click.command("verify")
@click.option(
    "--with",
    "agent",
    type=click.Choice(AGENTS),
    help="Your own agent as the judge, on the login that it has.",
)
@click.option(
    "--code/--no-code",
    default=None,
    help="Also send excerpts of code and commit messages. Default: `send_code`; on for --export.",
)
@click.option(
    "--remember",
    is_flag=True,
    help="Keep that agent and that choice on code, for `verify`, `run` and `review`.",
)
@report_options
@transcripts_option
@model_options
@click.option(
    "--file", "files", multiple=True, metavar="NAME", help="Only this file's entries. May be repeated."
)
@click.option(
    "--limit", type=click.IntRange(1, 100_000), metavar="N", help="At most this many packets. Default: 40."
)
@click.option("--again", is_flag=True, help="Every entry, even those that the judge has read.")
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
    agent: str | None,
    code: bool | None,
    remember: bool,
    workspace: Path | None,
    as_of: date | None,
    as_json: bool,
    transcripts: tuple[str, ...],
    model_url: str | None,
    model: str | None,
    files: tuple[str, ...],
    limit: int | None,
    again: bool,
    dry_run: bool,
    export: Path | None,
    answers: BinaryIO | None,
) -> None:
    """Have a model read the memory against its later notes and the code.

    The judge gets the entries and their evidence, with credentials masked. Its answers are checked, and
    show as findings in `scan` and `review`. Later runs send only what is new. No memory file is changed.

    \b
    Examples:
      curator verify --with claude
      curator verify --with claude --code
      curator verify --with openclaw --remember
      curator verify --model-url http://localhost:11434/v1 --model qwen3
      curator verify --export ~/packets.txt
      curator verify --import ~/answers.jsonl --model my-agent
    """
    from curator.service import prompt, verify
    from curator.views.judging import (
        how_to_judge,
        print_code_choice,
        print_code_offer,
        print_skipped,
        print_summary,
        why_idle,
    )

    if sum(map(bool, (dry_run, export, answers))) > 1 or (agent and (export or answers)):
        raise CuratorError("Give only one of --dry-run, --export and --import; the last two take no --with.")
    if remember and (dry_run or export or answers or (not agent and code is None)):
        raise CuratorError("--remember needs --with AGENT or --code, and no --dry-run, --export or --import.")
    if answers and not model:
        raise CuratorError(
            "--import needs --model NAME: an opinion keeps the name of the model that gave it."
        )
    report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    for name in files:
        if name not in report.documents:
            raise CuratorError(f"{name} is not a memory file; choose from {', '.join(report.documents)}")
    due = None
    if answers and model:
        summary = verify.import_answers(report, answers, model)
    else:
        judge = None if export else verify.choose_judge(report.workspace.settings, agent, model_url, model)
        if not (judge or export or dry_run):
            raise CuratorError(f"No model is set up. {how_to_judge(report.workspace)}")
        allowed = True if export and code is None else code
        due = verify.plan(
            report, judge, model=model or "", limit=limit, files=files, again=again, code=allowed
        )
        print_skipped(due)
        if due.withholds_code and code is None:
            print_code_offer()
        if export or dry_run or not judge:
            _hand_over(report, due, export, as_json)
            return
        summary = _asked(report, judge, due)
    if summary.answered:
        # The hooks serve from the cache, and the very next session must have what was found.
        prompt.refresh(report.workspace, as_of=as_of)
    saved = verify.remember_agent(agent) if agent and remember and not summary.error else None
    # A refusal is kept even if the judge failed.
    if remember and code is not None and not (code and summary.error):
        print_code_choice(code, verify.remember_code(code))
    if as_json:
        print_json({"schema": 1, **summary.data()})
    else:
        offer = agent if agent and agent != report.workspace.settings.judge else ""
        print_summary(summary, offer, saved, why_idle(due))
    if summary.error:
        raise CuratorError(summary.error)


def _asked(report: "Report", judge: "Judge", due: "Plan") -> "Summary":
    from curator.service.verify import ask
    from curator.views.page import Page
    from curator.views.progress import waiting_bar

    if due.packets:
        Page(stderr=True).paragraph(due.notice(judge))
    if not sys.stderr.isatty():
        return ask(report, judge, due)
    with waiting_bar() as progress:
        return ask(report, judge, due, progress)


def _hand_over(report: "Report", due: "Plan", export: Path | None, as_json: bool) -> None:
    from curator.service import verify
    from curator.text.plurals import counted
    from curator.views.judging import why_idle
    from curator.views.page import Page

    text = verify.export_text(due)
    if export and due.packets:
        verify.export(report, due, export)
    if as_json:
        listed = [
            {"id": each.key.packet, "file": each.files[0], "files": each.files, "text": each.text}
            for each in due.packets
        ]
        print_json({"schema": 1, "packets": listed})
    elif not due.packets:
        click.echo(why_idle(due))
    elif export:
        page = Page()
        page.paragraph(f"Wrote {counted(len(due.packets), 'packet')} ({len(text):,} characters) to {export}.")
        if due.has_code:
            page.paragraph("It holds excerpts of your code and commit messages; --no-code leaves them out.")
        page.paragraph("Have a model answer them, then run: curator verify --import FILE --model NAME")
    else:
        click.echo(text)
