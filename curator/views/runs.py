"""A run, and how runs stand."""

import time

from rich.text import Text

from curator.service.background.run import Run
from curator.service.background.schedulers import NO_SCHEDULER
from curator.service.background.status import Status
from curator.service.background.timing import local_time
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator.views.page import Page, literal, place

_STYLES = {"ok": "green", "degraded": "yellow", "failed": "bold red"}


def print_run(page: Page, done: Run) -> None:
    page.field("run", _at(int(time.time()), done.status))
    for step in done.steps:
        # Those of a failed run go to standard error.
        if step.error and done.status != "failed":
            page.field(step.name, literal(printable_line(step.error), "red"))
    for outcome in done.applied:
        where = place(outcome.file, outcome.line)
        page.field("applied", f"{where}: {outcome.message} (`curator undo {outcome.operation}`)")
    for note in done.notes:
        page.field("note", note)
    if done.waiting is not None:
        page.field("waiting", f"{counted(done.waiting, 'finding')}, {len(done.new):,} new")
    if done.digest:
        page.field("digest", printable_line(str(done.digest)))


def print_status(page: Page, found: Status) -> None:
    runs = found.runs
    if found.audit:
        page.field("audit", printable_line(f"{found.audit.day}, by {found.audit.model}"))
    none = "none unattended yet"
    page.field("last run", _at(runs.last_start, runs.last_status) if runs.last_start else none)
    for error in runs.errors:
        page.field("", literal(printable_line(error), "red"))
    if runs.last_start:
        page.field("success", local_time(runs.last_success) if runs.last_success else "never")
    page.field("schedule", _schedule(found))
    checks = ", ".join(f"{number:,} {check}" for check, number in found.checks.items())
    if found.scan_error:
        page.field("waiting", f"{counted(found.waiting, 'finding')} after the last run")
        page.field("", literal(f"A scan fails now: {printable_line(found.scan_error)}", "red"))
    elif found.waiting:
        page.field("waiting", f"{counted(found.waiting, 'finding')} for `curator review`: {checks}")
    else:
        page.field("waiting", "nothing")
    for label, path in (("digest", runs.digest), ("log", runs.log)):
        if path:
            page.field(label, printable_line(str(path)))


def _at(moment: int, status: str) -> Text:
    return Text.assemble((status, _STYLES.get(status, "")), f", {local_time(moment)}")


def _schedule(found: Status) -> Text:
    runs = found.runs
    overdue = Text.assemble(("Runs are overdue. ", "bold red") if runs.is_overdue else "")
    if (runs.is_overdue or not runs.is_scheduled) and not found.can_schedule:
        return overdue + f"{NO_SCHEDULER} `curator watch` makes runs while it is left running."
    if not runs.is_scheduled:
        return overdue + "None is set up; `curator install schedule` does that."
    units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
    unit, size = next(each for each in units if runs.every_seconds % each[1] == 0)
    text = overdue + f"Every {counted(runs.every_seconds // size, unit).removeprefix('1 ')}."
    if runs.is_overdue:
        text += " `curator install schedule` mends the schedule, and `curator uninstall schedule` ends it."
    return text
