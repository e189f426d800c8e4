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

# In the order of `--help`. Each module has a `command`, and imports the slow parts only when it runs.
COMMANDS = {
    "scan": "curator.cli.scan",
    "review": "curator.cli.review",
    "show": "curator.cli.show",
    "search": "curator.cli.search",
    "prompt": "curator.cli.prompt",
    "recall": "curator.cli.recall",
    "novelty": "curator.cli.novelty",
    "calibrate": "curator.cli.calibrate",
    "doctor": "curator.cli.doctor",
    "feedback": "curator.cli.feedback",
    "verify": "curator.cli.verify",
    "apply": "curator.cli.apply",
    "reject": "curator.cli.reject",
    "snooze": "curator.cli.snooze",
    "pin": "curator.cli.pin",
    "undo": "curator.cli.undo",
    "log": "curator.cli.log",
    "handoff": "curator.cli.handoff",
    "run": "curator.cli.run",
    "watch": "curator.cli.watch",
    "status": "curator.cli.status",
    "install": "curator.cli.install",
    "uninstall": "curator.cli.uninstall",
    "pause": "curator.cli.pause",
    "resume": "curator.cli.resume",
    "hook": "curator.cli.hook",
    "mcp": "curator.cli.mcp",
    "tools": "curator.cli.tools",
    "explain": "curator.cli.explain",
    "demo": "curator.cli.demo",
}

ERROR = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(COMMANDS[cmd_name]).command
        return command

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
      curator demo                 see a report on an invented workspace
      curator scan                 check the workspace that you are in
      curator show MEMORY.md:12    see why an entry was reported

    Exit status: 0 when done, 1 when the answer is no, 2 on an error.
    """
