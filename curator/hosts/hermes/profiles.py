"""Hermes's profiles, each of which is a home with its own settings, memory and sessions."""

import os
from pathlib import Path

from curator.hosts.common.profiles import HostAgent, Profile
from curator.hosts.common.reach import children_of, home_path, is_folder, is_present, peek, real
from curator.text.decoding import UnreadableError, read_bytes

CONFIG = "config.yaml"


def active_home() -> Path:
    given = _given_home()
    # A running Hermes has made its choice, and a later `profile use` must not hand it another's memory.
    if given.parent.name == "profiles" or "HERMES_SESSION_ID" in os.environ:
        return real(given)
    name = peek(given / "active_profile").strip().lower()
    is_named = name not in ("", "default") and is_folder(given / "profiles" / name)
    return real(given / "profiles" / name if is_named else given)


def homes() -> dict[Path, str]:
    """With their names, the active one first."""
    given = _given_home()
    top = given.parents[1] if given.parent.name == "profiles" else given
    named = {real(Path(child)): child.name for child in children_of(top / "profiles") if child.is_dir()}
    found, active = {real(top): "default", **named}, active_home()
    return {active: active.name, **found}


def profiles() -> list[Profile]:
    return [
        Profile(name, home, home / CONFIG, (HostAgent("", home),), at == 0, config_error(home))
        for at, (home, name) in enumerate(homes().items())
    ]


def config_error(home: Path) -> str:
    try:
        if is_present(home / CONFIG):
            read_bytes(home / CONFIG)
    except UnreadableError as error:
        return f"it {error}"
    return ""


def _given_home() -> Path:
    return home_path(os.environ.get("HERMES_HOME") or "~/.hermes")
