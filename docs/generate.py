"""Write the reference pages from the code. Run it with `make docs`."""

import json
from pathlib import Path

import click

from curator.checks.registry import CHECKS
from curator.cli.group import curator
from curator.mcp.tools.calling import TOOLS
from curator.settings import KEYS, Settings
from curator.views.checks import example_lines

NOTICE = "<!-- Written by `make docs` from the code. -->"


def commands_page() -> str:
    root = click.Context(curator, info_name="curator", terminal_width=100, **curator.context_settings)
    parts = ["# Commands", NOTICE, _block(curator.get_help(root))]
    for name in curator.list_commands(root):
        command = curator.get_command(root, name)
        assert command is not None
        parts += [f"## curator {name}", _block(command.get_help(click.Context(command, root, name)))]
    return "\n\n".join([*parts, "## Settings", _settings_table(), "## Agent tools", _tools_table()]) + "\n"


def _settings_table() -> str:
    rows = ["| Setting | Default | Only in your file | Meaning |", "|---|---|---|---|"]
    for name, key in KEYS.items():
        default = f"`{json.dumps(value)}`" if (value := Settings._field_defaults.get(name)) else ""
        rows.append(f"| `{name}` | {default} | {'Yes' * key.user_only} | {key.meaning} |")
    return "\n".join(rows)


def _tools_table() -> str:
    rows = ["| Tool | Parameters | Writes | What the agent is told |", "|---|---|---|---|"]
    for name, tool in TOOLS.items():
        parameters = ", ".join(f"`{each}`" for each in tool.parameters)
        rows.append(f"| `{name}` | {parameters} | {'Yes' * tool.writes} | {tool.description} |")
    return "\n".join(rows)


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
