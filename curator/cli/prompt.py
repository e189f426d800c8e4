import json
import sys
from datetime import date
from pathlib import Path
from typing import Literal

import click

import curator
from curator.cli.options import audience_option, print_json, report_options, transcripts_option


@click.command("prompt")
@report_options
@transcripts_option
@click.option(
    "--memory-chars",
    type=click.IntRange(min=0),
    metavar="N",
    help="The memory file's budget, in place of the host's.",
)
@audience_option
@click.option("--diaries", is_flag=True, help="Add today's and yesterday's diaries.")
@click.option("--explain", is_flag=True, help="Say why each entry is in or out.")
@click.option(
    "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write it to a file, in one step."
)
def command(
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    memory_chars: int | None,
    audience: Literal["private", "group"],
    diaries: bool,
    explain: bool,
    output: Path | None,
) -> None:
    """Print what the agent should be given at the start of a session.

    Accepted fixes are applied, overtaken entries get a dated correction, and credentials are masked. Over
    budget, whole entries are left out: faulty ones first, rules and pinned ones last.

    \b
    Examples:
      curator prompt --explain
      curator prompt --memory-chars 8000 --output /tmp/system-prompt.txt
    """
    from curator.service import prompt as prompts
    from curator.text.terminal import printable, printable_line

    report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    prompt = prompts.build(report, audience=audience, memory_chars=memory_chars, diaries=diaries)
    static = {file.name for file in report.workspace.static}
    for problem in report.problems:
        if problem.file in static or problem in report.workspace.unread_settings:
            click.echo(printable_line(f"warning: {problem.file}: {problem.message}"), err=True)
    data = prompts.prompt_data(prompt, explain=explain)
    if output:
        prompts.write(
            report.workspace, json.dumps(data, ensure_ascii=False) + "\n" if as_json else prompt.text, output
        )
    elif as_json:
        print_json(data)
    elif not explain:
        text = printable(prompt.text) if sys.stdout.isatty() else prompt.text
        click.echo(text.encode("utf-8", "backslashreplace"), nl=False)
    if explain and not as_json:
        from curator.views.page import Page
        from curator.views.prompt import print_explanation

        print_explanation(Page(), prompt)
