"""The commands of package managers and task runners that an entry spells out."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.workspace.entry import Entry

PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_PROGRAMS = (*PACKAGE_MANAGERS, "make", "just", "task", "mise")
_ANY_PROGRAM = re.compile(rf"\b(?:{'|'.join(_PROGRAMS)})\s")
_CODE_SPAN = re.compile(r"`([^`\n]+)`|\b((?:npm|pnpm|yarn|bun)[ \xa0]run[ \xa0][\w:-]+)")
_SHELL_FENCE = re.compile(
    r"\s*(?:```+|~~~+)\s*(?:(?:ba|z|fi)?sh|shell\S*|console|powershell|pwsh|cmd|bat)?\s*"
)
_COMMAND = re.compile(r"[^;&|()]+")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_LEAD_IN = re.compile(r"[$>%]|sudo|time|corepack|\w+=.*")
_NAME = re.compile(r"\w(?:[\w:.-]*\w)?")
_FOLDER_FLAGS = ("-C", "--dir", "--prefix", "--cwd", "--directory", "--cd")
_PACKAGE_FLAGS = ("--filter", "-F", "--workspace", "workspace")
_PLAIN_FLAG = re.compile(r"-[sBkrvw]|-j\d+|--(?:silent|recursive|parallel|stream|bun|force|watch|verbose)")
_OTHER_TARGETS = re.compile(r"--if-present|-f|--(?:make|just|task)?file(?:=.*)?|-g|--global")
_NPM_SCRIPTS = ("test", "stop")
_OWN_COMMANDS = frozenset(
    "add audit bin cache ci config create dedupe deploy dlx doctor env exec fetch global help i import info "  # noqa: SIM905
    "init install link list login ls node outdated pack patch plugin pm prune publish rebuild remove rm root "
    "run server set setup store uninstall unlink up update upgrade version view why workspaces x".split()
)
_OWN_COMMANDS_OF = {"bun": ("test", "build", "repl"), "yarn": ("check",)}


class Invocation(NamedTuple):
    program: str
    start: int
    """Of the program, in the entry's text."""
    name: str
    """The target or the subcommand; empty if there is none."""
    name_start: int
    kind: str
    """`target`; `either` for what may also be an installed program; `own` for a subcommand."""
    arguments: tuple[str, ...]
    folder: str | None
    """Where it is told to run."""
    package: str


def is_own_command(program: str, name: str) -> bool:
    return program in PACKAGE_MANAGERS and (
        name in _OWN_COMMANDS or name in _OWN_COMMANDS_OF.get(program, ())
    )


def find_invocations(entry: Entry) -> Iterator[Invocation]:
    if not _ANY_PROGRAM.search(entry.text):
        return
    folder: str | None = None
    for start, end in _code(entry):
        for command in _COMMAND.finditer(entry.text, start, end):
            words = list(_WORD.finditer(entry.text, *command.span()))
            while words and _LEAD_IN.fullmatch(words[0][0]):
                del words[0]
            if len(words) > 1 and words[0][0] in ("cd", "pushd"):
                folder = posixpath.join(folder or "", words[1][0].strip("'\""))
            elif words and words[0][0] in _PROGRAMS:
                yield from _invocations(words, folder)


def _code(entry: Entry) -> Iterator[tuple[int, int]]:
    if entry.form != "code":
        yield from (match.span(match.lastindex or 0) for match in _CODE_SPAN.finditer(entry.text))
        return
    first = entry.text.partition("\n")[0]
    if not first.lstrip().startswith(("```", "~~~")) or _SHELL_FENCE.fullmatch(first):
        yield from (line.span() for line in re.finditer(r"^[^#\n]+", entry.text, re.MULTILINE))


def _invocations(words: list[re.Match[str]], folder: str | None) -> Iterator[Invocation]:
    program, package, is_run, names = words[0][0], "", False, list[re.Match[str]]()
    is_manager = program in PACKAGE_MANAGERS
    if any(_OTHER_TARGETS.fullmatch(word[0]) for word in words):
        return
    rest, arguments = iter(words[1:]), []
    for word in rest:
        flag, _, value = word[0].partition("=")
        # After the script's name, only npm takes flags for itself.
        if word[0] == "--" or (names and program not in ("npm", "make")):
            arguments += [word[0], *(each[0] for each in rest)]
        elif flag in _FOLDER_FLAGS or (flag == "-d" and not is_manager):
            folder = posixpath.join(folder or "", (value or next(rest, word)[0]).strip("'\""))
        elif is_manager and (flag in _PACKAGE_FLAGS or (program, flag) == ("npm", "-w")):
            package = (value or next(rest, word)[0]).strip("'\"")
        elif not is_run and not names and flag in ("run", "run-script") and (is_manager or program == "mise"):
            is_run = True
        elif flag.startswith("-") and not names and not _PLAIN_FLAG.fullmatch(flag):
            return
        elif not flag.startswith("-") and not value:
            names.append(word)
    if program != "make":
        names, arguments = names[:1], [*(each[0] for each in names[1:]), *arguments]
    for word in names:
        if not _NAME.fullmatch(word[0]):
            return
        kind = _kind(program, word[0], is_run)
        yield Invocation(
            program, words[0].start(), word[0], word.start(), kind, tuple(arguments), folder, package
        )


def _kind(program: str, name: str, is_run: bool) -> str:
    if program == "mise":
        return "target" if is_run or ":" in name else "own"
    if program == "npm":
        return "target" if is_run or name in _NPM_SCRIPTS else "either" if name == "start" else "own"
    if program not in PACKAGE_MANAGERS or ":" in name or (is_run and program == "pnpm"):
        return "target"
    return "own" if not is_run and is_own_command(program, name) else "either"
