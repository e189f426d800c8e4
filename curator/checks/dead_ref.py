"""Entries that name something which the repository no longer has."""

from collections.abc import Iterator

from curator.checks._faults import line_findings
from curator.checks._path_faults import path_faults
from curator.checks._project.commands import dead_commands
from curator.checks._symbol_faults import symbol_faults
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding


def _run(given: CheckInput) -> Iterator[Finding]:
    faults = [
        *path_faults(given),
        *symbol_faults(given),
        *dead_commands(given),
    ]
    return line_findings(faults, given.index.known_credentials)


def _example(title: str, memory: str, moved_to: str = "", flagged: str = "") -> Example:
    script = "print('resizing')\n"
    later: dict[str, str | None] = {"bin/resize.py": None, **({moved_to: script} if moved_to else {})}
    first = {"MEMORY.md": memory, "bin/resize.py": script}
    return Example(title, {"2026-03-02": first, "2026-03-09": later}, flagged, moved_to)


CHECK = Check(
    name="dead-ref",
    summary="names a path, command or symbol that the repository lacks",
    explanation=(
        "An agent that is told where a script lives will try to run it there. This check reports each line "
        "that names a path, symbol, setting or environment variable which the repository has lost, also in "
        "trees, tables and code blocks. It cites the commit, and where git shows the new name, the fix "
        "writes it. A name that survives only in docs is gone. It also reports links in Claude Code's index "
        "to topic files that do not exist.\n\n"
        "Without history, as in a shallow clone, it reports only paths missing from a code project's own "
        "folders, and names that the entry places in a file or lists among the code's own. It leaves alone "
        "examples, ignored files, libraries' names, dated history, and entries which say that it is gone.\n\n"
        "Commands count too: an npm, pnpm, yarn or bun script, or a make, just, task or mise target, that "
        "its manifest does not define. If a commit only renamed it, the fix writes the new name."
    ),
    run=_run,
    examples=(
        _example("A file that moved", "- Shrink photos with `bin/resize.py`.\n", "img/shrink.py", "Shrink"),
        _example("A file that was deleted", "- Shrink photos with `bin/resize.py`.\n", flagged="Shrink"),
        Example(
            "A function that was renamed",
            {
                "2026-03-02": {
                    "MEMORY.md": "- Crop with `cut_edges()`.\n",
                    "a.py": "def cut_edges(x): ...\n",
                },
                "2026-03-09": {"a.py": "def trim_edges(x): ...\n"},
            },
            flagged="Crop",
            fixed="trim_edges",
        ),
        _example("A file that is named as deleted", "- We deleted `bin/resize.py`; use the web form.\n"),
        _example("A path on another machine", "- The printer runs `pi@shelf:bin/resize.py`.\n"),
        Example(
            "A target that was renamed",
            {
                "2026-03-02": {"AGENTS.md": "- Run `make lint` first.\n", "Makefile": "lint: ; ruff check\n"},
                "2026-03-09": {"Makefile": "check: ; ruff check\n"},
            },
            flagged="make lint",
            fixed="make check",
        ),
    ),
)
