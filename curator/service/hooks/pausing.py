"""One switch for every hook. It lies with the settings, because the cache may be deleted."""

from pathlib import Path

from curator import system


def is_paused() -> bool:
    return _switch().exists()


def set_paused(paused: bool) -> bool:
    """Whether that changed anything."""
    if paused == is_paused():
        return False
    if paused:
        system.make_folder(_switch().parent)
        _switch().touch()
        system.give_to_owner(_switch())
    else:
        _switch().unlink(missing_ok=True)
    return True


def _switch() -> Path:
    return system.config_home() / "paused"
