"""Symbols of which history knows nothing, as in a shallow clone, though the entry makes them ours."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from curator.checks._faults import Fault
from curator.checks._mentions import folder_of, is_history, is_subject
from curator.checks._symbols import Symbol
from curator.checks.check import CheckInput
from curator.workspace.claims import Claim
from curator.workspace.code_search import is_prose

_Named = list[tuple[Claim, Symbol]]
_IN_FILE = re.compile(r"(?:\(\))?`\**\s(?:\(?(?:defined )?in |\()`([\w./-]{1,200})(?::\d{1,6})?`")
_PRESENT_FOR_EACH_ABSENT = 4


def absent_symbol_faults(
    given: CheckInput, named: _Named, lost: set[str], untraced: _Named
) -> Iterator[Fault]:
    """`named` are all the symbols, and `lost` the names that the code lacks."""
    lists: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
    for claim, symbol in named:
        if _heads_item(claim, symbol):
            lists[claim.entry.file, claim.entry.context].add(symbol.name)
    reasons: dict[tuple[str, str], str] = {}
    for claim, symbol in untraced:
        entry = claim.entry
        listed = lists[entry.file, entry.context] if _heads_item(claim, symbol) else set()
        if home := _home(given, claim, symbol):
            reasons[entry.file, symbol.name] = f"is not in {home}, nor anywhere else in the code"
        elif listed and len(listed - lost) >= _PRESENT_FOR_EACH_ABSENT * len(listed & lost):
            others = f"{len(listed - lost)} of the {len(listed)} names listed at line {entry.first}"
            reasons.setdefault((entry.file, symbol.name), f"is nowhere in the code, which has {others}")
    for claim, symbol in untraced:
        if (reason := reasons.get((claim.entry.file, symbol.name))) and not is_history(claim):
            yield Fault(claim.entry, symbol.start, symbol.name, "medium", f"{symbol.name} {reason}.")


def _heads_item(claim: Claim, symbol: Symbol) -> bool:
    return claim.entry.form in ("item", "row") and symbol.is_code and is_subject(claim.entry, symbol.start)


def _home(given: CheckInput, claim: Claim, symbol: Symbol) -> str:
    """The tracked source file that the entry places it in: `name` in `file`, or `file::name`."""
    stated = _IN_FILE.match(claim.entry.text, symbol.start + len(symbol.name))
    written = stated[1] if stated else symbol.owner
    paths = (posixpath.normpath(posixpath.join(base, written)) for base in (folder_of(claim.entry), ""))
    # A filtered file may hold the name in a form that cannot be searched.
    held = given.tracked.quotable(path for path in paths if path in given.tracked.names) if written else ()
    return next((path for path in sorted(held) if not is_prose(path) and _is_there(given, path)), "")


def _is_there(given: CheckInput, path: str) -> bool:
    return (given.workspace.root / path).is_file()
