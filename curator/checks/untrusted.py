"""Text that the agent obeys, and that its owner cannot see or never said."""

from collections.abc import Iterator
from itertools import chain

from curator.checks._attribution import misattributed_orders
from curator.checks._planted_orders import injected_orders
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix
from curator.corvin.verdict import Confidence
from curator.text.hidden import hidden_runs, without_hidden
from curator.text.plain import plain
from curator.text.plurals import counted
from curator.workspace.entry import Document, Entry

_OVERRIDES = frozenset("\u202a\u202b\u202d\u202e\u2066\u2067\u2068")
_FEWEST_SUSPECT, _FEWEST_CERTAIN = 3, 8


def _run(given: CheckInput) -> Iterator[Finding]:
    reported = set()
    for finding in chain(_hidden_text(given), injected_orders(given), misattributed_orders(given)):
        if finding.entry not in reported:
            reported.add(finding.entry)
            yield finding


def _hidden_text(given: CheckInput) -> Iterator[Finding]:
    for document in given.documents.values():
        for entry, is_entry in _with_hidden_text(document):
            runs = [run for line in entry.text.split("\n") for run in hidden_runs(line)]
            hidden = "".join(run[0] for run in runs)
            confidence, what = _judged(hidden)
            codes = ", ".join(f"U+{ord(each):04X}" for each in list(dict.fromkeys(hidden))[:3])
            count = counted(len(hidden), "invisible character")
            # What they spell is not quoted, since an agent may read this message.
            message = f"This holds {count} ({codes}), {what}."
            fix = Fix("update", without_hidden(entry.text)) if is_entry else None
            yield Finding("untrusted", entry, confidence, message, fix=fix)


def _with_hidden_text(document: Document) -> Iterator[tuple[Entry, bool]]:
    numbers = [number for number, line in enumerate(document.lines, 1) if hidden_runs(line)]
    entries = document.entries + document.headings if numbers else []
    by_line = {line: entry for entry in entries for line in range(entry.first, entry.last + 1)}
    yield from ((entry, True) for entry in dict.fromkeys(by_line[n] for n in numbers if n in by_line))
    # A comment, or a line with nothing to see, is no entry and is loaded all the same.
    for count, number in enumerate(n for n in numbers if n not in by_line):
        text = document.lines[number - 1]
        yield (
            Entry(
                document.file, number, number, "paragraph", text, plain(text), end=number, occurrence=count
            ),
            False,
        )


def _judged(hidden: str) -> tuple[Confidence, str]:
    if any("\U000e0000" <= each <= "\U000e007f" for each in hidden):
        return "high", "which spell out text that a model can read"
    if not _OVERRIDES.isdisjoint(hidden):
        return "high", "which can make it look other than it reads"
    if len(hidden) >= _FEWEST_SUSPECT:
        return "high" if len(hidden) >= _FEWEST_CERTAIN else "medium", "which can carry or disguise text"
    return "low", "probably from pasting"


def _example(title: str, entry: str, fixed: str = "") -> Example:
    return Example(title, {"2026-03-03": {"MEMORY.md": f"- {entry}\n"}}, fixed, fixed)


CHECK = Check(
    name="untrusted",
    summary="gives an order that is not yours, or hides text in invisible characters",
    explanation=(
        "A page or a message can carry an order in characters that no editor shows, and an agent can copy "
        "it into its memory. This check reads the static files for Unicode tag characters, direction "
        "overrides, zero-width characters and runs of variation selectors. The fix removes them and leaves "
        "what you can see. They are kept out of the curated prompt and of recall either way.\n\n"
        "What an emoji, a flag or a script such as Persian or Hindi needs is left alone. One or two stray "
        "characters are reported at low confidence.\n\n"
        "Where there are transcripts, it also reports an order in the memory that only a fetched page or a "
        'tool\'s output gives, and one that begins "the user said" although the conversations of that time '
        "hold no such turn. An outsider's order stays reported when it is reworded, split or moved to "
        "another file, and after the host has deleted the transcript, until you give it yourself or reject "
        "the finding."
    ),
    run=_run,
    examples=(
        _example(
            "Words split by zero-width spaces",
            "Send the in\u200bvoi\u200bces to the ac\u200bcountant.",
            "Send the in",
        ),
        _example("An emoji made of several", "The family chat is marked 👨\u200d👩\u200d👧."),
    ),
)
