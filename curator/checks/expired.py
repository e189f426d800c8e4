"""Entries that are tied to a time that has passed."""

from collections.abc import Iterator
from typing import get_args

from curator.checks._passed_times import Expiry, find_expiries, outside_quotes, passed_heading
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.blocks import Why, archiving, sections
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry


def _run(given: CheckInput) -> Iterator[Finding]:
    yield from _passed_sections(given)
    for claim in given.claims:
        if claim.entry.form == "code" or claim.entry.text.lstrip().startswith(">"):
            continue
        expiries = list(find_expiries(claim, given.today))
        if _gives_orders(claim):
            # "Today" in an instruction is the day on which it is read. Only a named deadline can pass.
            expiries = [expiry for expiry in expiries if expiry.confidence == "high" and not expiry.words]
        if expiries:
            worst = min(expiries, key=lambda expiry: get_args(Confidence).index(expiry.confidence))
            fix = _fix(claim.entry, worst, expiries)
            yield Finding("expired", claim.entry, worst.confidence, worst.message, fix=fix)


def _passed_sections(given: CheckInput) -> Iterator[Finding]:
    """A section goes as one where its heading dates most of it, and nothing in it is newer."""
    claims = {claim.entry: claim for claim in given.claims if not _gives_orders(claim)}
    passed = {entry: each for entry, claim in claims.items() for each in passed_heading(claim, given.today)}
    for name in dict.fromkeys(entry.file for entry in passed):
        for block in sections(given.documents[name]):
            own = [e for e in block.entries if e in passed and e.context[-1:] == (block.items[0].body,)]
            if len(own) > 1 and 2 * len(own) > len(block.entries):
                latest = max(own, key=lambda entry: claims[entry].written)
                if all(claims[e].written <= claims[latest].written for e in block.entries if e in claims):
                    message = passed[latest].message.replace("It stands", "This section stands")
                    yield archiving(block, Why("expired", "medium", message))


def _gives_orders(claim: Claim) -> bool:
    return claim.role in ("identity", "instructions")


def _fix(entry: Entry, worst: Expiry, expiries: list[Expiry]) -> Fix | None:
    if not worst.words:
        stands_alone = entry.end <= entry.last
        # A task that is overdue is still to be done.
        is_over = len(analyse(entry.body).clauses) == 1 and not entry.body.startswith("[ ]")
        return ARCHIVE if is_over and stands_alone else None
    text, relative = entry.text, [expiry for expiry in expiries if expiry.words]
    if not all(expiry.meant for expiry in relative):
        return None
    for words, meant in {expiry.words: expiry.meant for expiry in relative}.items():
        if meant in text:
            text = text.replace(f"{meant} ({words})", meant).replace(f"{words} ({meant})", meant)
        for match in reversed(outside_quotes(text, words)):
            before, after = text[: match.start()], text[match.end() :]
            # Chinese has no spaces, and the date must not run into the hour that follows it.
            text = f"{before}{' ' * before[-1:].isdigit()}{meant}{' ' * after[:1].isdigit()}{after}"
    return Fix("date", text, is_safe=all(expiry.is_proved for expiry in relative))


def _example(title: str, memory: str, flagged: str = "", fixed: str = "") -> Example:
    return Example(title, {"2026-02-10": {"MEMORY.md": memory}}, flagged, fixed)


CHECK = Check(
    name="expired",
    summary="is tied to a time that has passed",
    explanation=(
        "An agent reads “tomorrow” as the day after the one it wakes on. This check counts relative words "
        "from the day on which the entry was written, and the fix puts the date in their place. It also "
        "reports a date that lay ahead when the entry was written, and lines under a heading such as "
        "“Today's agenda”, whose section can be archived as one.\n\n"
        "Habits, quotations, templates, instructions, future dates and lines under a date of their own are "
        "left alone. Where history cannot tell when an entry was written, no date is proposed."
    ),
    run=_run,
    examples=(
        _example("A relative day", "- The boiler is serviced tomorrow.\n", "boiler", "2026-02-11"),
        _example("A deadline that has passed", "- The grant report is due on 2 March.\n", "grant report"),
        _example("A heading that dates its lines", "## Today\n- Ring the glazier\n", "glazier"),
        _example("A habit", "- Every evening, list what is planned for tomorrow.\n"),
        _example("A deadline that lies ahead", "- The lease expires on 2026-11-30.\n"),
        _example("Dated history", "## 2026-02-10\n- The new router arrived today.\n"),
    ),
)
