"""Look a check up by the name that a person typed."""

from difflib import get_close_matches

from curator.checks.check import Check
from curator.checks.registry import CHECKS
from curator.errors import CuratorError


def find_check(name: str) -> Check:
    if name in CHECKS:
        return CHECKS[name]
    near = get_close_matches(name.lower(), CHECKS, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"The checks are {', '.join(CHECKS)}."
    raise CuratorError(f"There is no check called {name!r}. {hint}")
