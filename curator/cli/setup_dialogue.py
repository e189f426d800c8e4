"""Take the owner through the steps of `curator setup`."""

import sqlite3
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click

import curator
from curator.cli.group import ERROR, INTERRUPTED
from curator.cli.review import in_terminal, open_app
from curator.errors import CuratorError
from curator.service import prompt, verify
from curator.service.results import Report
from curator.service.setup import Step, command_for
from curator.service.setup_survey import Survey
from curator.text.plurals import counted
from curator.views.judging import print_skipped
from curator.views.page import Page
from curator.views.progress import progress_bar, waiting_bar
from curator.views.setup import print_heading, print_left, words

_CODE_NOTICE = (
    "To check entries against the repository, {0} would also need excerpts of its tracked code and "
    "commit messages. A yes holds for every workspace. The audit works without them."
)


class Dialogue:
    def __init__(self, page: Page, found: Survey, steps: list[Step], *, agrees_to_all: bool) -> None:
        self._page, self._found, self._steps, self._agrees_to_all = page, found, steps, agrees_to_all
        self._left = {step: step.command for step in steps if step.state != "done"}
        self._waiting: dict[Path, int] = {}
        self._code_offer = ""
        self._has_failed = bool(found.errors) or any(step.state == "error" for step in steps)

    def rehearse(self) -> None:
        for step in self._steps:
            if step.notice:
                self._explain(step)
        self._page.print()
        for label, advice in self._elsewhere():
            self._page.field(label, advice)
        self._page.paragraph("Nothing was changed.")

    def hold(self) -> int:
        """Returns the exit status."""
        try:
            for step in self._steps:
                with self._on_its_own():
                    self._take(step)
            for root in list(self._waiting):
                with self._on_its_own():
                    self._review(root)
        except (KeyboardInterrupt, click.Abort):
            self._page.print("\nStopped. What was done is kept, and `curator setup` goes on from here.")
            return INTERRUPTED
        finally:
            print_left(self._page, self._left_to_do())
        return ERROR if self._has_failed else 0

    @contextmanager
    def _on_its_own(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (CuratorError, OSError, sqlite3.Error) as error:
            self._has_failed = True
            self._page.paragraph(words(f"That failed: {error}", "red"))

    def _take(self, step: Step) -> None:
        if step.root:
            self._audit(step, step.root)
        elif step.act:
            self._explain(step)
            if self._agrees(step.question):
                step.act()
                self._left[step] = step.afterwards
                self._page.paragraph(words("Done.", "green"))

    def _explain(self, step: Step) -> None:
        print_heading(self._page, step.topic.capitalize())
        for line in step.notice.split("\n"):
            self._page.paragraph(words(line))

    def _agrees(self, question: str, *, by_default: bool = True) -> bool:
        if self._agrees_to_all:
            return True
        # A key pressed during a wait is no answer to a question that was not yet shown.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        return click.confirm(question, default=by_default, prompt_suffix=" ")

    def _audit(self, step: Step, root: Path) -> None:
        print_heading(self._page, f"Audit of {root}")
        self._left[step] = step.command
        report = self._scan(root)
        prompt.refresh(report.workspace)
        if not (judge := verify.choose_judge(report.workspace.settings)):
            self._page.paragraph("Checked by the offline rules alone; nothing was sent.")
            del self._left[step]
            return
        due = self._due(report, judge, is_first=step.state != "done")
        print_skipped(due)
        if not due.packets:
            self._page.paragraph(f"{judge.name} has nothing left to read; nothing was sent.")
            del self._left[step]
            return
        self._page.paragraph(words(due.notice(judge)))
        if self._agrees("Send it?") and not verify.plan(self._judged(report, judge, due), judge).packets:
            del self._left[step]

    def _scan(self, root: Path) -> Report:
        with progress_bar() if sys.stderr.isatty() else nullcontext() as progress:
            report = curator.scan(root, progress=progress)
        self._waiting[root] = len(report.queue)
        return report

    def _due(self, report: Report, judge: verify.Judge, *, is_first: bool) -> verify.Plan:
        """Code is settled first, or the same entries would be sent once without it and once with it."""
        due = verify.plan(report, judge)
        if not due.withholds_code or self._code_offer:
            return due
        self._code_offer = command_for(report.workspace.root, "verify", "--code", "--remember")
        if self._agrees_to_all or not is_first:
            return due
        self._page.paragraph(words(_CODE_NOTICE.format(judge.name)))
        is_allowed = self._agrees("Send code too?", by_default=False)
        self._page.print()
        if not is_allowed:
            return due
        verify.remember_code(True)
        self._code_offer = ""
        return verify.plan(report, judge, code=True)

    def _judged(self, report: Report, judge: verify.Judge, due: verify.Plan) -> Report:
        with waiting_bar() if sys.stderr.isatty() else nullcontext() as progress:
            summary = verify.ask(report, judge, due, progress)
        if summary.answered:
            read, faults = counted(summary.checked, "entry", "entries"), counted(summary.faults, "fault")
            self._page.paragraph(words(f"{judge.name} checked {read}, and found {faults}.", "green"))
            prompt.refresh(report.workspace)
            report = self._scan(report.workspace.root)
        if summary.error:
            raise CuratorError(summary.error)
        return report

    def _review(self, root: Path) -> None:
        print_heading(self._page, f"Review of {root}")
        if not self._waiting[root]:
            self._page.paragraph("No finding is waiting.")
            return
        self._page.paragraph(
            f"{counted(self._waiting[root], 'finding')} to decide on. Each fix can be undone."
        )
        if in_terminal() and self._agrees("Open the review?"):
            open_app(root, None)
            self._scan(root)

    def _left_to_do(self) -> list[tuple[str, str]]:
        return [
            *((step.topic, advice) for step, advice in self._left.items() if advice),
            *([("code", f"{self._code_offer}  # if the judge may read code")] if self._code_offer else []),
            *(
                ("review", f"{command_for(root, 'review')}  # {counted(count, 'finding')}")
                for root, count in self._waiting.items()
                if count
            ),
            *(("mend", error) for error in self._found.errors),
            *self._elsewhere(),
        ]

    def _elsewhere(self) -> list[tuple[str, str]]:
        if hosts := self._found.hosts_outside_a_project:
            return [("projects", f"Run `curator setup` in each project of {host.title}.") for host in hosts]
        return [] if self._found.workspaces else [("memory", "Run `curator setup` again once there is some.")]
