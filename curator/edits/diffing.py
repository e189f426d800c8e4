"""Unified diffs that show no credential."""

import json
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from curator.edits.results import Diff
from curator.edits.transaction import Step
from curator.text.credentials import MASK, mask, mask_printed
from curator.text.credentials.fingerprints import Fingerprints
from curator.text.decoding import decode
from curator.text.plain import split_lines
from curator.workspace.journal import Journal, Record

_CONTEXT = 2
# Or a redaction would seem to change nothing.
_STILL_THERE = "[hidden credential]"


class Diffs(NamedTuple):
    """Both are kept with an edit: by the time of an undo, a value may not be known as a credential."""

    forward: tuple[Diff, ...] = ()
    backward: tuple[Diff, ...] = ()

    def store(self, journal: Journal) -> str | None:
        return journal.put(json.dumps(self).encode()) if self.forward else None

    @classmethod
    def load(cls, journal: Journal, record: Record, prints: Fingerprints | None = None) -> "Diffs":
        prints = prints or Fingerprints()
        try:
            sides = json.loads(journal.get(record.get("diffs")) or b"[]")
            return cls(
                *(
                    tuple(Diff(str(file), mask_printed(str(text), prints)) for file, text in side)
                    for side in sides
                )
            )
        except (ValueError, TypeError, RecursionError):
            return cls()


class _Version(NamedTuple):
    exists: bool
    raw: list[str]
    shown: list[str]


def diffs_of(steps: Iterable[Step], known: Collection[str]) -> Diffs:
    pairs = [(step.name, _version(step.before, known), _version(step.after, known)) for step in steps]
    return Diffs(
        tuple(Diff(name, "".join(_lines(name, old, new))) for name, old, new in reversed(pairs)),
        tuple(Diff(name, "".join(_lines(name, new, old))) for name, old, new in reversed(pairs)),
    )


def _version(data: bytes | None, known: Collection[str]) -> _Version:
    text = "\n".join(split_lines(decode(data or b"").text)).removesuffix("\n")
    raw = text.split("\n") if data else []
    shown = [
        line if line == original else line.replace(MASK, _STILL_THERE)
        for original, line in zip(raw, mask(text, known).split("\n"), strict=False)
    ]
    return _Version(data is not None, raw, shown)


def _lines(name: str, old: _Version, new: _Version) -> Iterator[str]:
    yield f"--- a/{name}\n" if old.exists else "--- /dev/null\n"
    yield f"+++ b/{name}\n" if new.exists else "+++ /dev/null\n"
    for group in SequenceMatcher(None, old.raw, new.raw).get_grouped_opcodes(_CONTEXT):
        yield f"@@ -{_span(group[0][1], group[-1][2])} +{_span(group[0][3], group[-1][4])} @@\n"
        for tag, start, stop, new_start, new_stop in group:
            yield from (f"{' ' if tag == 'equal' else '-'}{line}\n" for line in old.shown[start:stop])
            if tag != "equal":
                yield from (f"+{line}\n" for line in new.shown[new_start:new_stop])


def _span(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"
