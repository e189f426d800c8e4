"""What each task runner's file defines, read without running it."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from curator.checks._project.manifests import Manifests, data_of, joined, strings, table

TASKFILES = tuple(
    f"{stem}{dist}.{suffix}"
    for stem in ("Taskfile", "taskfile")
    for dist in ("", ".dist")
    for suffix in ("yml", "yaml")
)
MISE_FILES = ("mise.toml", ".mise.toml")
_OTHER_MISE_FILES = (".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml")
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_RECIPE = r".*((?:\n[ \t]+.*)*)"
_MAKE_RULE = re.compile(rf"^(?!\t)([^#:=\n]+?)&?::?(?![:=])({_RECIPE})", re.MULTILINE)
_JUST_RULE = re.compile(rf"^@?([A-Za-z_][\w-]*)((?:[ \t][^\n]*?)??:(?!=){_RECIPE})", re.MULTILINE)
_DEEPEST_INCLUDE = 6


@dataclass(slots=True)
class Targets:
    bodies: dict[str, str] = field(default_factory=dict)
    """What each one does, by which a renamed one is known."""
    patterns: list[str] = field(default_factory=list)
    includes: list[tuple[str, list[str]]] = field(default_factory=list)
    """For each included file, the prefix of its names and the paths that it may have."""
    is_complete: bool = True
    """False where names are computed, or come from a file that cannot be read."""

    def has(self, name: str) -> bool:
        return name in self.bodies or any(fnmatchcase(name, pattern) for pattern in self.patterns)


def _scripts(path: str, text: str) -> Targets | None:
    data = data_of(path, text)
    return Targets({name: str(body) for name, body in table(data, "scripts").items()}) if data else None


def _make(_: str, text: str) -> Targets | None:
    text = text.replace("\\\n", " ")
    found = Targets(is_complete=not re.search(r"\$[({]eval\b|^\$[({](?:call|foreach)\b", text, re.MULTILINE))
    for names, body, _recipe in _MAKE_RULE.findall(text):
        for name in names.split():
            if "$" in name:
                found.is_complete = False
            elif "%" in name or name == ".DEFAULT":
                found.patterns.append(name.replace("%", "*").replace(".DEFAULT", "*"))
            else:
                found.bodies[name] = found.bodies.get(name, "") + body.strip()
    for names in re.findall(r"^ *[-s]?include[ \t]+([^#\n]+)", text, re.MULTILINE):
        found.includes += [("", [name]) for name in names.split()]
    return found if found.bodies or found.includes else None


def _just(_: str, text: str) -> Targets | None:
    found = Targets({name: body.strip() for name, body, _recipe in _JUST_RULE.findall(text)})
    found.patterns += re.findall(r"^alias\s+([\w-]+)", text, re.MULTILINE)
    for module in re.findall(r"^mod\??\s+([\w-]+)", text, re.MULTILINE):
        found.patterns += [module, f"{module}::*"]
    found.includes += [
        ("", [name]) for name in re.findall(r"^import\??\s+['\"](.+?)['\"]", text, re.MULTILINE)
    ]
    return found if found.bodies or found.includes else None


def _task(path: str, text: str) -> Targets | None:
    data = data_of(path, text)
    found = _with_aliases(table(data, "tasks"), "aliases")
    for space, included in table(data, "includes").items():
        options = table(included)
        name = str(options.get("taskfile", included))
        paths = [name, *(f"{name}/{file}" for file in TASKFILES)]
        for each in (space, *strings(options.get("aliases"))):
            found.includes.append(("" if options.get("flatten") else f"{each}:", paths))
            found.patterns.append(each)
    return found if found.bodies or found.includes else None


def _mise(path: str, text: str) -> Targets | None:
    data = data_of(path, text)
    found = _with_aliases(table(data, "tasks"), "alias")
    if table(data, "task_config").get("includes"):
        found.patterns.append("*")
    return found if data else None


def _with_aliases(tasks: dict[str, Any], key: str) -> Targets:
    aliases = [alias for task in tasks.values() for alias in strings(table(task).get(key))]
    # Only the commands, since a YAML alias can make the whole of a task endless.
    bodies = {
        name: "\n".join(strings(table(task).get("cmds") or table(task).get("run") or task))
        for name, task in tasks.items()
    }
    return Targets(bodies, aliases + [name for name in tasks if "*" in name])


@dataclass(frozen=True, slots=True)
class Runner:
    noun: str
    files: tuple[str, ...]
    parse: Callable[[str, str], Targets | None]
    listing: str
    """A pattern for the line where its names start."""

    def read(self, path: str, text: str) -> Targets | None:
        """Of this text alone. None if it does not parse."""
        return self.parse(path, text.replace("\r\n", "\n"))


_PACKAGE = Runner("script", ("package.json",), _scripts, '"scripts"')
RUNNERS = dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _PACKAGE) | {
    "make": Runner("target", ("GNUmakefile", "makefile", "Makefile"), _make, r"^[\w.-]+ *:(?!=)"),
    "just": Runner("recipe", ("justfile", "Justfile", ".justfile"), _just, r"^[\w@-]+.*:(?!=)"),
    "task": Runner("task", TASKFILES, _task, "^tasks:"),
    "mise": Runner("task", MISE_FILES, _mise, r"^\[tasks"),
}


def targets_of(manifests: Manifests, runner: Runner, path: str) -> Targets | None:
    """With those of the files that it includes."""
    found = _included(manifests, runner, path, (path,))
    if found and runner.parse is _mise:
        _add_mise_files(manifests, found, posixpath.dirname(path))
    return found


def _included(manifests: Manifests, runner: Runner, path: str, chain: tuple[str, ...]) -> Targets | None:
    if not (found := runner.read(path, manifests.text(path))):
        return None
    # Make finds a file from where it was started, and the others from the file that names it.
    folder = posixpath.dirname(chain[0] if runner.parse is _make else path)
    for prefix, names in found.includes:
        paths = [joined(folder, name) for name in names]
        if "*" in paths[0]:
            paths = [name for name in manifests.tracked.names if fnmatchcase(name, paths[0])]
        paths = [each for each in paths if each in manifests.tracked.names and each not in chain]
        is_followed = paths and len(chain) < _DEEPEST_INCLUDE
        parts = [_included(manifests, runner, each, (*chain, each)) for each in paths] if is_followed else []
        for part in parts or [None]:
            if part:
                found.bodies |= {prefix + name: body for name, body in part.bodies.items()}
                found.patterns += [prefix + pattern for pattern in part.patterns]
                found.is_complete &= part.is_complete
            elif not posixpath.basename(names[0]).startswith(".env"):
                found.patterns.append(f"{prefix}*")
    return found


def _add_mise_files(manifests: Manifests, found: Targets, folder: str) -> None:
    """Each script in a task folder is a task, and so are those of the other settings files."""
    folders = tuple(f"{joined(folder, name)}/" for name in _MISE_FOLDERS)
    others = {joined(folder, name) for name in _OTHER_MISE_FILES}
    for_environment = re.compile(re.escape(joined(folder, "_")[:-1]) + r"\.?mise\.\w+\.toml")
    for path in manifests.tracked.names:
        if path.startswith(folders):
            name = next(path.removeprefix(each) for each in folders if path.startswith(each))
            name = name.replace("/", ":").removesuffix(":_default")
            found.patterns += [name, posixpath.splitext(name)[0]]
            for aliases in re.findall(r"MISE\]? +alias(?:es)? *=(.*)", manifests.text(path)):
                found.patterns += re.findall(r"[\w:.-]+", aliases)
        elif (path in others or for_environment.fullmatch(path)) and (
            more := _mise(path, manifests.text(path))
        ):
            found.patterns += [*more.bodies, *more.patterns]
