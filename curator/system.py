"""Everything that depends on the operating system."""

import os
import sys
from pathlib import Path


def cache_home() -> Path:
    return _user_folder("XDG_CACHE_HOME", "Library/Caches" if sys.platform == "darwin" else ".cache")


def config_home() -> Path:
    return _user_folder("XDG_CONFIG_HOME", ".config")


def _user_folder(variable: str, default: str) -> Path:
    # The XDG specification says to ignore a relative path.
    chosen = Path(os.environ.get(variable, ""))
    return (chosen if chosen.is_absolute() else Path.home() / default) / "curator"
