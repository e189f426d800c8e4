"""Write the reference pages from the code. Run it with `make docs`."""

from pathlib import Path

import click

from curator.checks.registry import CHECKS
from curator.cli.group import curator
from curator.views.checks import example_lines

NOTICE = "<!-- Written by `make docs` from the code. -->"

OUTPUT = """\
## Exit status

| Status | Meaning |
|---|---|
| 0 | Done |
| 1 | The answer is no: `scan --strict` has findings, an edit was refused, there is nothing to undo, \
or a claim is not new |
| 2 | An error, given in one line on standard error |
| 130, 141 | Interrupted; the reader of the output closed the pipe |

Colour is used only in a terminal, and `NO_COLOR` turns it off.

## JSON

Every object has `"schema": 1`. Keys may be added; none is changed or removed. Files are relative to the
workspace, or start with `~/` when outside it. `lines` is `[first, last]`, counted from 1.

| Object | Keys |
|---|---|
| `scan`, `demo` | `as_of`, `entries`, `findings`, `worth_a_look`, `problems`, `weak_dates`, `summary` |
| `show` | `entry`, `history`, `findings` |
| `search` | `results`, a list of citations |
| `recall` | `notes`, a list of citations |
| `novelty` | `novel`, `evidence` |
| `calibrate` | `passages`, `nonsense_floor`, `names_floor`, `threshold`, `probes`, `silent` |
| `explain` | `checks`, each with `name`, `summary`, `explanation` |
| entry | `id`, `file`, `lines`, `text`, `kind`, `written`, `staleness`, `decay`, `verdict`, `evidence`, \
`reasons` |
| finding | `id`, `check`, `file`, `lines`, `entry` (its id), `confidence`, `message`, `evidence`, `fix` |
| worth a look | `entry` (its id), `file`, `lines`, `staleness`, `note` (a citation) |
| fix | `action`, `text` (the entry's new text), `target` |
| citation | `file`, `lines`, `quote`, `date` |
| problem | `file`, `message` |

The other commands' keys are on their own pages."""


def commands_page() -> str:
    root = click.Context(curator, info_name="curator", terminal_width=100, **curator.context_settings)
    parts = ["# Commands", NOTICE, _block(curator.get_help(root))]
    for name in curator.list_commands(root):
        command = curator.get_command(root, name)
        assert command is not None
        parts += [f"## curator {name}", _block(command.get_help(click.Context(command, root, name)))]
    return "\n\n".join([*parts, OUTPUT]) + "\n"


def checks_page() -> str:
    rows = [f"| [`{name}`](#{name}) | {check.summary} |" for name, check in CHECKS.items()]
    parts = [
        "# Checks",
        NOTICE,
        "`curator explain CHECK` prints the same. Every example runs as a test.",
        "\n".join(["| Check | The entry… |", "|---|---|", *rows]),
    ]
    for name, check in CHECKS.items():
        parts += [f"## {name}", check.explanation.strip()]
        for example in check.examples:
            outcome = "Reported" if example.flagged else "Not reported"
            parts += [f"**{outcome}:** {example.title}", _block("\n".join(example_lines(example)))]
    return "\n\n".join(parts) + "\n"


def _block(text: str) -> str:
    fence = "````" if "```" in text else "```"
    return f"{fence}text\n{text}\n{fence}"


PAGES = {"commands.md": commands_page, "checks.md": checks_page}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        Path(__file__).with_name(file_name).write_text(write(), "utf-8")
