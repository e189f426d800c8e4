"""Every check, found by its module."""

import importlib
import pkgutil

from curator import checks
from curator.checks.check import Check

_SUPPORT_MODULES = ("check", "ranker", "registry", "scan")
# Worst first: what leaks, then what misleads, then what only takes up room.
_BY_SEVERITY = (
    "secret",
    "untrusted",
    "outdated",
    "conflict",
    "proposed",
    "expired",
    "dead-ref",
    "unloaded",
    "duplicate",
    "noise",
    "decayed",
    "untidy",
    "thin",
    "missing",
)


def _find_checks() -> dict[str, Check]:
    names = [module.name for module in pkgutil.iter_modules(checks.__path__)]
    found = [
        importlib.import_module(f"{checks.__name__}.{name}").CHECK
        for name in names
        if name not in _SUPPORT_MODULES and not name.startswith("_")
    ]
    rank = {name: at for at, name in enumerate(_BY_SEVERITY)}
    return {check.name: check for check in sorted(found, key=lambda check: rank.get(check.name, len(rank)))}


CHECKS = _find_checks()
