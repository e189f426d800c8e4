"""The `curator` command: finds the subcommand, and turns errors into one line and an exit code."""

import io
import os
import sqlite3
import sys
from importlib import import_module
from typing import NoReturn

import click

from curator import __version__
from curator.errors import CuratorError

# Each command is the `command` of a module with its name, which imports the slow parts only when it runs.
SECTIONS = {
    "Everyday commands": ("setup", "demo", "scan", "review", "undo", "verify", "install", "status"),
    "Advanced, to look closer": ("show", "search", "explain", "log", "doctor", "feedback"),
    "Advanced, to decide without the review app": ("apply", "reject", "snooze", "pin", "handoff"),
    "Advanced, for what the agent is told": ("prompt", "recall", "novelty", "calibrate"),
    "Advanced, for hooks and background runs": ("run", "watch", "pause", "resume", "uninstall"),
    "Advanced, called by a host": ("hook", "mcp", "tools"),
}
COMMANDS = tuple(name for names in SECTIONS.values() for name in names)

ERROR = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"curator.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if close := get_close_matches(args[0], COMMANDS, 1, cutoff=0.7):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:{width}}", each.get_short_help_str(90)) for each in commands]
                )

    def invoke(self, ctx: click.Context) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except CuratorError as error:
            _fail(str(error))
        except sqlite3.OperationalError as error:
            _fail(f"cannot use the cache: {error}")
        except BrokenPipeError:
            # Python flushes standard output once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))


def _fail(message: str) -> NoReturn:
    from curator.text.credentials import mask
    from curator.text.terminal import printable_line

    click.echo(f"error: {printable_line(mask(message))}", err=True)
    sys.exit(ERROR)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="curator %(version)s")
def curator() -> None:
    """Find the lines of an AI agent's memory that no longer hold.

    \b
    Examples:
      curator setup   start here: find your agents, and audit their memory
      curator demo    see a report on an invented workspace
      curator scan    check the workspace that you are in
      curator review  go through the findings, and fix them

    Exit status: 0 when done, 1 when the answer is no, 2 on an error.
    """
