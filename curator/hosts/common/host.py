"""What a host declares about itself."""

from importlib import import_module
from typing import Any, Literal

Part = Literal["layout", "transcript_files", "transcripts", "hooks", "install", "judge"]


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
        limits: tuple[str, ...] = (),
        variables: tuple[str, ...] = (),
        is_fallback: bool = False,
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
        self.limits = limits
        """Each is a setting, `limits.NAME.LIMIT`."""
        self.variables = variables
        """Environment variables that move its files. A schedule keeps them, so none may hold a credential."""
        self.is_fallback = is_fallback
        """It is recognised by files that other hosts keep too, so it gets a folder only if they decline."""

    def load(self, part: Part) -> Any:
        """The part's module. Nothing is imported before it is needed, since hooks are short of time."""
        return import_module(f"{self._package}.{part}")
