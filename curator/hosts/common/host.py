"""What a host declares about itself."""

from importlib import import_module
from typing import Any, Literal

Part = Literal[
    "layout",
    "nested",
    "transcript_files",
    "transcripts",
    "hooks",
    "install",
    "judge",
    "trust",
    "stranded",
    "profiles",
]


class Host:
    def __init__(
        self,
        package: str,
        *,
        name: str,
        title: str,
        parts: tuple[Part, ...],
        program: str = "",
        program_folders: tuple[str, ...] = (),
        distribution: str = "",
        tested_version: str = "",
        limits: tuple[tuple[str, str], ...] = (),
        variables: tuple[str, ...] = (),
        guarded_files: tuple[str, ...] = (),
        is_fallback: bool = False,
        has_assumed_limits: bool = False,
        has_team_root: bool = False,
        takes_memory_along: bool = False,
        can_hide_user_file: bool = False,
        skips_agents_file: bool = False,
    ) -> None:
        self._package = package
        self.name = name
        """As commands, settings and reports spell it."""
        self.title = title
        """As a sentence spells it."""
        self.parts = parts
        """The modules in its folder that the rest of curator may load."""
        self.program = program
        """Its client's command, which is also its name as a judge."""
        self.program_folders = program_folders
        """Where its installers put the client, below the home folder. Cron's PATH lacks them."""
        self.distribution = distribution
        """The package on npm or PyPI that holds its client, whose files tell the installed version."""
        self.tested_version = tested_version
        """The version of that package in tests/real_hosts/install.sh."""
        self.limits = limits
        """Each is a setting, `limits.NAME.LIMIT`, with its meaning."""
        self.variables = variables
        """Environment variables that move its files. A schedule keeps them, so none may hold a credential."""
        self.guarded_files = guarded_files
        """In lower case, the only files that can have overlays: those it may distrust, or rewrites."""
        self.is_fallback = is_fallback
        """It is recognised by files that other hosts keep too, so it gets a folder only if they decline."""
        self.has_assumed_limits = has_assumed_limits
        """Its limits are borrowed from another host, so a cut is only likely."""
        self.has_team_root = has_team_root
        """The folder where it finds its instructions is a project that a team shares."""
        self.takes_memory_along = takes_memory_along
        """One memory serves it in every project."""
        self.can_hide_user_file = can_hide_user_file
        """curator's plugin for it takes the user's file out of group chats."""
        self.skips_agents_file = skips_agents_file
        """Unlike the others, it loads AGENTS.md only if told to."""

    def load(self, part: Part) -> Any:
        """The part's module. Nothing is imported before it is needed, since hooks are short of time."""
        return import_module(f"{self._package}.{part}")
