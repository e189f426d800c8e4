"""What we import is declared, and nothing asks a registry for this project."""

import ast
import re
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from curator.extras import PACKAGES, install_command

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
SOURCES = [*ROOT.glob("curator/**/*.py"), *ROOT.glob("tui/**/*.py")]


def name_of(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_declared():
    declared = set(map(name_of, [*PROJECT["dependencies"], *EXTRAS["mcp"], *EXTRAS["semantic"]]))
    owners = packages_distributions()
    modules = {name for path in SOURCES for name in imported(path)} - sys.stdlib_module_names
    foreign = (modules & owners.keys()) - {"curator", "curator_tui"}
    assert "yaml" in foreign
    assert not {name for name in foreign if declared.isdisjoint(map(name_of, owners[name]))}


def test_an_extra_is_installed_by_its_own_packages_into_this_environment():
    for extra, packages in PACKAGES.items():
        assert packages == EXTRAS[extra] and set(packages) <= set(EXTRAS["dev"])
        assert {sys.executable, *packages} <= set(shlex.split(install_command(extra)))


def test_nothing_installs_the_project_by_name():
    for path in (*SOURCES, *ROOT.glob("docs/*.md"), ROOT / "README.md", ROOT / "pyproject.toml"):
        assert not re.search(r"memory-curator\[|[ x]install ['\"]?memory-curator", path.read_text()), path
