"""The options that commands share, and JSON output."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])

workspace_option = click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The workspace. By default it is found from the current folder.",
)
as_of_option = click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    callback=lambda _context, _option, moment: moment and moment.date(),
    help="Take this day for today. Later notes still count.",
)
format_option = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "json"]),
    default="text",
    callback=lambda _context, _option, name: name == "json",
    help="Text for people (the default), or JSON alone on standard output.",
)
audience_option = click.option(
    "--audience",
    type=click.Choice(["private", "group"]),
    default="private",
    help="Who can read the session. A group gets no memory and no recall.",
)
transcripts_option = click.option(
    "--transcripts",
    multiple=True,
    metavar="PATH",
    help="A transcript, or a folder of them, to use as a source in this run too. May be repeated.",
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
write_anyway_option = click.option(
    "--write-anyway", is_flag=True, help="Edit a file even if OpenClaw may then stop loading it."
)


def complete_check(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    from curator.service.configuration import CHECK_NAMES

    return [name for name in CHECK_NAMES if name.startswith(start)]


# For commands that read no workspace, so that a script can pass the same flags to every command.
ignored_workspace_option = click.option("--workspace", hidden=True, expose_value=False)
ignored_as_of_option = click.option("--as-of", hidden=True, expose_value=False)


def report_options(command: Command) -> Command:
    """Pass `workspace`, `as_of` and `as_json` to the command."""
    return workspace_option(as_of_option(format_option(command)))


def model_options(command: Command) -> Command:
    """Pass `model_url` and `model` to the command."""
    url = click.option("--model-url", metavar="URL", help="An OpenAI-compatible endpoint as the judge.")
    return url(click.option("--model", metavar="NAME", help="The judge's model.")(command))


def print_json(data: object) -> None:
    # Only the bytes of a broken file name fail to encode, and their escapes are valid JSON.
    click.echo(json.dumps(data, ensure_ascii=False).encode("utf-8", "backslashreplace"))
