"""Entries that name a file which was deleted or moved."""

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
    summary="names a file that was deleted or moved",
    explanation=(
        "An agent that is told where a script lives will try to run it there. This check reports paths that "
        "git once held in the workspace and that are gone from the disk, whether they are written in full, "
        "as a bare name, in a code block or as an absolute or Windows path. When the file moved, the fix "
        "writes its new path. It also reports links in Claude Code's index to topic files that do not "
        "exist.\n\n"
        "A path that git never held may be on another machine or ignored, so it is left alone. So are "
        "templates, dated history, files that come and go, and entries which say that the file is gone.\n\n"
        "Commands count too: an npm, pnpm, yarn or bun script, or a make, just, task or mise target, that "
        "its manifest does not define. If a commit only renamed it, the fix writes the new name."
    ),
    run=_run,
    examples=(
        _example("A file that moved", "- Shrink photos with `bin/resize.py`.\n", "img/shrink.py", "Shrink"),
        _example("A file that was deleted", "- Shrink photos with `bin/resize.py`.\n", flagged="Shrink"),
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
