"""The changes to files that a tool call is about to make, as far as its arguments show them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.hosts import memory_tool_files
from curator.hosts.common.json_values import Data, tables_in, text_in
from curator.hosts.common.layout import RECORD_SEPARATOR

_PATCHED_FILE = re.compile(r"\*\*\* (?:Add|Update) File: (.+)")
_REDIRECT = re.compile(r"""(>>?|\btee -a) {0,9}["']?([^\s"';&|<>]{1,500}\.md)\b""")
_HEREDOC = re.compile(r"""<<-? {0,9}["']?(\w{1,40})""")
_ECHO = re.compile(r"""\b(?:echo(?: -e)?|printf(?: ["']%s\\n["'])?) {1,9}(?:"([^"]*+)"|'([^']*+)')""")
_LONGEST_COMMAND = 100_000


class Write(NamedTuple):
    path: str
    new: str
    old: str | None = ""
    """What `new` takes the place of. Empty for an append; None for the whole file."""
    is_record: bool = False
    """It takes the place of the whole `§` record that holds `old`."""

    def applied_to(self, text: str) -> str:
        if self.is_record:
            kept = [each for each in text.split(RECORD_SEPARATOR) if not self.old or self.old not in each]
            return RECORD_SEPARATOR.join([*kept, self.new])
        if self.old is None:
            return self.new
        if self.old and self.old in text:
            return text.replace(self.old, self.new, 1)
        # An edit that will fail adds nothing.
        return text if self.old else f"{text}\n\n{self.new}"


def writes_of(tool: str, arguments: Data) -> list[Write]:
    path = text_in(arguments, "file_path", "path")
    match tool.lower():
        case "write" | "write_file":
            return [Write(path, text_in(arguments, "content"), None)]
        case "patch" | "apply_patch" if patch := text_in(arguments, "patch", "input", "command"):
            return list(_patched(patch))
        case "edit" | "multiedit" | "patch" | "replace":
            return [
                Write(path, text_in(edit, "new_string", "newText"), text_in(edit, "old_string", "oldText"))
                for edit in tables_in(arguments, "edits") or [arguments]
            ]
        case "memory":
            return [
                Write(str(file), text_in(operation, "content"), text_in(operation, "old_text"), True)
                for file in memory_tool_files(arguments.get("target"))
                for operation in tables_in(arguments, "operations") or [arguments]
            ]
        case "bash" | "exec" | "terminal" | "run_shell_command":
            return list(_redirected(text_in(arguments, "command")[:_LONGEST_COMMAND]))
    return []


def _patched(patch: str) -> Iterator[Write]:
    path = ""
    for line in patch.split("\n"):
        if named := _PATCHED_FILE.match(line):
            path = named[1].strip()
        elif line.startswith("+"):
            yield Write(path, line[1:])
        elif line.startswith("-") and line[1:].strip():
            yield Write(path, "", line[1:])


def _redirected(command: str) -> Iterator[Write]:
    """The two forms that agents use: `echo "…" >> FILE`, and a here-document."""
    if not (target := _REDIRECT.search(command)):
        return
    old = None if target[1] == ">" else ""
    if heredoc := _HEREDOC.search(command):
        body = command[heredoc.end() :].partition("\n")[2]
        yield Write(target[2], body.partition(f"\n{heredoc[1]}")[0], old)
    elif echoes := _ECHO.findall(command[: target.start()]):
        yield Write(target[2], "".join(echoes[-1]).replace("\\n", "\n"), old)
