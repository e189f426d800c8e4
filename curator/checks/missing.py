"""Facts that the diaries keep returning to, and that the memory lacks."""

from collections import defaultdict
from collections.abc import Iterator

from curator.checks._overwritten import overwritten
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix
from curator.corvin.subjects import share
from curator.retrieval.passage import Passage
from curator.text.clauses import Clause, analyse
from curator.text.credentials import MASK
from curator.text.terms import terms
from curator.workspace.entry import Entry
from curator.workspace.loading import read_file

_FEWEST_DAYS, _MOST_FINDINGS, _RECENT_PASSAGES = 3, 5, 600
_FEWEST_WORDS, _MOST_WORDS = 3, 16
_HELD = 0.6
_PASSING = frozenset(["done", "past", "plan", "open", "change", "removed", "negation", "day_offset"])


def _run(given: CheckInput) -> Iterator[Finding]:
    yield from overwritten(given)
    memory = next((file for file in given.workspace.static if file.role == "memory"), None)
    facts = _recurring(given) if memory else {}
    held = _held_or_retired(given) if facts else []
    lacking = [
        text
        for text in facts
        if all(share(analyse(text).words, known, given.index) < _HELD for known in held)
    ]
    for text in sorted(lacking, key=lambda text: -len(facts[text]))[:_MOST_FINDINGS]:
        assert memory
        # The first mention names the finding, so that one more mention does not make it a new one.
        first = facts[text][-1]
        entry = Entry(first.file, first.first, first.last, "paragraph", text, text, end=first.last)
        message = f"The diaries say this on {len(facts[text])} days, and {memory.name} does not hold it."
        evidence = tuple(each.cite() for each in facts[text][:_FEWEST_DAYS])
        yield Finding("missing", entry, "medium", message, evidence, Fix("promote", f"- {text}", memory.name))


def _recurring(given: CheckInput) -> dict[str, list[Passage]]:
    """Each sentence, with a passage for each of its days, latest first."""
    latest = [p for p in given.index.latest(_RECENT_PASSAGES) if p.is_diary and p.form != "code"]
    found: dict[str, dict[object, Passage]] = defaultdict(dict)
    for passage in latest:
        for sentence in passage.text.removesuffix(".").split(". "):
            found[sentence].setdefault(passage.day, passage)
    # The same line day after day is a template or a job's output.
    return {
        f"{text}.": list(by_day.values())
        for text, by_day in found.items()
        if len({each.text for each in by_day.values()}) >= _FEWEST_DAYS
        and MASK not in text
        and all(map(_is_standing, analyse(text).clauses))
    }


def _is_standing(clause: Clause) -> bool:
    is_lasting = clause.kinds & {"habit", "rule", "preference"} and not clause.kinds & _PASSING
    is_specific = clause.values or any(word.is_name for word in clause.words)
    return bool(is_lasting and is_specific) and _FEWEST_WORDS <= len(clause.words) <= _MOST_WORDS


def _held_or_retired(given: CheckInput) -> list[frozenset[str]]:
    """The terms of each entry that the static files hold, or that someone took out of them."""
    texts = [" ".join((*claim.entry.context[-1:], claim.entry.body)) for claim in given.claims]
    texts += given.history.departed
    texts += [line for file in given.workspace.archives for line in read_file(file).text.split("\n")]
    return [frozenset(terms(text)) for text in texts]


def _example(title: str, memory: str, *notes: str, fixed: str = "") -> Example:
    days: dict[str, dict[str, str | None]] = {"2026-03-01": {"MEMORY.md": memory}}
    for number, note in enumerate(notes, 2):
        days[f"2026-03-0{number}"] = {f"memory/2026-03-0{number}.md": f"- {note}\n"}
    return Example(title, days, fixed, fixed)


_NOTES = ("The Larkspur depot opens at 06:30 on weekdays.",) * 3
_BUSY = tuple(
    f"{lead} {note}" for lead, note in zip(("Rang them.", "Asked again.", "Forgot it."), _NOTES, strict=True)
)

CHECK = Check(
    name="missing",
    summary="does not exist, though the diaries keep returning to the fact",
    explanation=(
        "An agent that writes the same thing down again and again has had to find it out again and again. "
        "This check reports a standing fact, with a name or a value in it, that the diaries give on three "
        "days or more, lately among them, and that no static file holds. The fix adds the diary's own "
        "sentence to the memory file.\n\n"
        "Statuses and routine output are left alone. So is a fact that "
        "was archived or lately deleted from the memory. At most five are reported at a time.\n\n"
        "It also reports a file that an agent replaced with its curated view. The fix puts the entries and "
        "credentials that were lost back in their places, from the last snapshot or commit."
    ),
    run=_run,
    examples=(
        _example("Looked up three times", "- Be brief.\n", *_BUSY, fixed="Larkspur depot opens at 06:30"),
        _example("The memory holds it", "- Larkspur depot: opens 06:30, weekdays\n", *_BUSY),
        _example("A routine report", "- Be brief.\n", *["The Larkspur sync ran fine at 06:30."] * 3),
    ),
)
