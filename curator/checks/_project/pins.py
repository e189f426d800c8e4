"""The versions that manifests and toolchain files ask for."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import nodesemver
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from curator.checks._project.manifests import data_of, strings, table

Numbers = tuple[int, ...]
_NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,9}){0,2}")
_SAME_TOOL = {"nodejs": "node", "golang": "go", "tailwind": "tailwindcss", "angularcore": "angular"}
_TOOL_FILES = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".python-version": "python",
    ".ruby-version": "ruby",
    ".go-version": "go",
    ".bun-version": "bun",
    "rust-toolchain": "rust",
}


class Pin(NamedTuple):
    name: str
    """As the file writes it."""
    wanted: str
    syntax: Literal["npm", "python"] = "npm"
    is_floor: bool = False
    """It says what is supported, and not what is used."""
    range: str = ""
    """`wanted` in that syntax, where the file has another."""

    @property
    def numbers(self) -> list[Numbers]:
        return [numbers_of(text) for text in _NUMBER.findall(self.wanted)]

    def allows(self, version: Numbers) -> bool:
        """Raises ValueError for a range that does not parse."""
        text, wanted = ".".join(map(str, (*version, 0, 0)[:3])), self.range or self.wanted
        if self.syntax == "python":
            return SpecifierSet(wanted).contains(text)
        return bool(nodesemver.make_range(wanted, loose=False).test(text))


def numbers_of(text: str) -> Numbers:
    return tuple(map(int, text.split(".")))


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The same for `Next.js` and `next`, and for `React Router` and `react-router`."""
    key = re.sub(r"[\W_]", "", name.lower().removesuffix(".js"))
    return _SAME_TOOL.get(key, key)


def pins_of(path: str, text: str) -> dict[str, list[Pin]]:
    """By the key of their name."""
    pins: dict[str, list[Pin]] = {}
    for pin in _READERS[posixpath.basename(path)](path, text):
        pins.setdefault(key_of(pin.name), []).append(pin)
    return pins


def ranges(pins: dict[str, list[Pin]], name: str) -> list[Pin]:
    """Those for this name, unless one is `latest`, an address or the like, which may be any release."""
    named = [pin for pin in pins.get(key_of(name), ()) if pin.wanted]
    return named if all(map(_is_range, named)) else []


def _is_range(pin: Pin) -> bool:
    if (
        not pin.numbers
        or not re.fullmatch(r"[\d\s.,|<>=!~^*xv-]+", pin.wanted)
        or re.search(r"\d-", pin.wanted)
    ):
        return False
    try:
        pin.allows((0,))
    except ValueError:
        return False
    return True


def _wanted(value: Any) -> str:
    return next(iter(strings(table(value).get("version", value))), "")


def _package_json(path: str, text: str) -> Iterator[Pin]:
    data = data_of(path, text)
    name, _, version = str(data.get("packageManager", "")).partition("@")
    yield Pin(name, version.partition("+")[0])
    for kind in ("dependencies", "devDependencies", "volta", "engines", "peerDependencies"):
        for name, wanted in table(data, kind).items():
            yield Pin(name, str(wanted), is_floor=kind in ("engines", "peerDependencies"))


def _pyproject(path: str, text: str) -> Iterator[Pin]:
    data = data_of(path, text)
    project = table(data, "project")
    yield Pin("python", _wanted(project.get("requires-python")), "python", is_floor=True)
    groups = (*table(project, "optional-dependencies").values(), *table(data, "dependency-groups").values())
    for group in (project.get("dependencies"), *groups):
        yield from _requirements(path, "\n".join(strings(group)))
    for name, value in table(data, "tool", "poetry", "dependencies").items():
        yield Pin(name, _wanted(value), is_floor=name == "python", range=_wanted(value).replace(",", " "))


def _requirements(_: str, text: str) -> Iterator[Pin]:
    for line in text.splitlines():
        try:
            required = Requirement(line.partition("#")[0].strip(" \\"))
        except InvalidRequirement:
            continue
        yield Pin(required.name, str(required.specifier), "python")


def _cargo(path: str, text: str) -> Iterator[Pin]:
    data = data_of(path, text)
    for part in (data, table(data, "workspace")):
        least = _wanted(table(part, "package").get("rust-version"))
        yield Pin("rust", least, is_floor=True, range=f">={least}")
        for name, value in (table(part, "dependencies") | table(part, "dev-dependencies")).items():
            wanted = _wanted(value)
            yield Pin(name, wanted, range="^" * wanted[:1].isdigit() + wanted.replace(",", " "))


def _go_mod(_: str, text: str) -> Iterator[Pin]:
    for least in re.findall(r"^go (\S+)", text, re.MULTILINE):
        yield Pin("go", least, is_floor=True, range=f">={least}")
    for version in re.findall(r"^toolchain go(\S+)", text, re.MULTILINE):
        yield Pin("go", version)
    for name, version in re.findall(r"/([\w.-]+?)(?:/v\d+)? v([\d.]+)\s*$", text, re.MULTILINE):
        yield Pin(name, version)


def _gemfile(_: str, text: str) -> Iterator[Pin]:
    lines = re.findall(
        r"""^[ \t]*(?:ruby|gem ["']([\w-]+)["'],)((?: *["'][^"'\n]+["'],?)+)""", text, re.MULTILINE
    )
    for name, quoted in lines:
        parts = re.findall(r"""["']([^"']+)["']""", quoted)
        as_python = (re.sub(r"^=? *(?=\d)", "==", part).replace("~>", "~=") for part in parts)
        yield Pin(name or "ruby", ", ".join(parts), "python", range=",".join(as_python))


def _tool_versions(_: str, text: str) -> Iterator[Pin]:
    for name, *versions in filter(None, (line.partition("#")[0].split() for line in text.splitlines())):
        yield from (Pin(name, version) for version in versions)


def _mise(path: str, text: str) -> Iterator[Pin]:
    for name, value in table(data_of(path, text), "tools").items():
        yield from (Pin(name, version) for version in strings(table(value).get("version", value)))


def _rust_toolchain(path: str, text: str) -> Iterator[Pin]:
    yield Pin("rust", str(table(data_of(path, text), "toolchain").get("channel")))


def _one_tool(path: str, text: str) -> Iterator[Pin]:
    name = _TOOL_FILES[posixpath.basename(path)]
    for line in text.splitlines():
        if re.fullmatch(r"v?\d{1,3}(?:\.\d+)*", version := line.strip().removeprefix(f"{name}-")):
            yield Pin(name, version)


_READERS: dict[str, Callable[[str, str], Iterator[Pin]]] = {
    **dict.fromkeys(_TOOL_FILES, _one_tool),
    ".tool-versions": _tool_versions,
    "mise.toml": _mise,
    ".mise.toml": _mise,
    "rust-toolchain.toml": _rust_toolchain,
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "requirements.txt": _requirements,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "Gemfile": _gemfile,
}
PIN_FILES = tuple(_READERS)
