"""One unattended pass over a workspace."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from curator.checks.scan.scanner import with_index
from curator.context.prompt.building import inputs_of
from curator.corvin.report import Report
from curator.errors import CuratorError
from curator.hosts.common.reach import is_folder, real
from curator.service.background import records, timing
from curator.service.background.auto_apply import apply_unasked, recently_applied
from curator.service.background.digest import digest_of
from curator.service.background.records import Progress, Step, status_of, steps_data
from curator.service.background.stopping import Stopped
from curator.service.doctor.drill import past_drills, record_drill, run_drill
from curator.service.feedback.implicit import record_implicit_labels
from curator.service.judges import CODE_OFFER
from curator.service.prompt import leave_for_hooks, refresh
from curator.service.review import Outcome
from curator.service.scan import Folder, Paths, open_workspace, scan_opened
from curator.service.schema import SCHEMA
from curator.service.verify import ask, choose_judge, plan
from curator.settings import Settings
from curator.text.credentials import mask
from curator.workspace import Workspace
from curator.workspace.journal.snapshots import take_snapshots

_DIED = "the run died before this step ended"
_LONGEST_ERROR = 500


@dataclass(frozen=True, slots=True)
class Run:
    status: str
    """`ok`, `degraded`, `failed`, `already-running`, or with `if_due`, `not-due`."""
    steps: tuple[Step, ...] = ()
    waiting: int | None = None
    new: tuple[str, ...] = ()
    """The ids of the findings that the run before did not have."""
    applied: tuple[Outcome, ...] = ()
    notes: tuple[str, ...] = ()
    digest: Path | None = None


def run(
    workspace: Folder = None,
    *,
    as_of: date | None = None,
    transcripts: Paths = (),
    model_url: str | None = None,
    model: str | None = None,
    if_due: bool = False,
) -> Run:
    """What goes wrong is in the result, and is not raised. `if_due` is for a scheduler that calls often."""
    try:
        found, unopened = _open(workspace, transcripts)
        if if_due:
            with suppress(OSError):
                timing.expect_runs(found)
        with records.run_lock(records.run_journal(found)) as is_ours:
            if not is_ours:
                return Run("already-running")
            work = _Pass(found, as_of or date.today(), unopened, model_url, model)
            every = found.settings.run_every_hours * timing.HOUR
            if if_due and not unopened and not timing.is_due(work.before, every, time.time()):
                return Run("not-due")
            return work.run()
    except (CuratorError, OSError) as error:
        return Run("failed", (Step("open", "failed", error=in_words(error)),))


def run_data(done: Run) -> dict[str, object]:
    digest = str(done.digest) if done.digest else None
    return {"schema": SCHEMA, **_record_of(done), "notes": list(done.notes), "digest": digest}


def in_words(error: BaseException, report: Report | None = None) -> str:
    is_expected = isinstance(error, CuratorError | OSError | sqlite3.Error | Stopped)
    text = str(error) if is_expected else f"{type(error).__name__}: {error}"
    return mask(text, report.known_credentials if report else ())[:_LONGEST_ERROR] or type(error).__name__


def _record_of(done: Run) -> dict[str, object]:
    return {
        "status": done.status,
        "steps": steps_data(done.steps),
        "waiting": done.waiting,
        "new": list(done.new),
        "applied": [outcome.operation for outcome in done.applied],
    }


def _open(folder: Folder, transcripts: Paths) -> tuple[Workspace, CuratorError | None]:
    """Where there is a journal, even a mistake in the settings is recorded in it."""
    try:
        return open_workspace(folder, transcripts), None
    except CuratorError as error:
        bare = Workspace(real(Path(folder or ".").expanduser()), Settings())
        if not is_folder(bare.state_dir):
            raise
        return bare, error


class _SkippedError(Exception):
    """The step has nothing to do."""


class _Pass:
    def __init__(
        self,
        workspace: Workspace,
        day: date,
        unopened: CuratorError | None,
        model_url: str | None,
        model: str | None,
    ) -> None:
        self._workspace, self._day, self._unopened = workspace, day, unopened
        self._model_url, self._model = model_url, model
        self._journal = records.run_journal(workspace)
        self.before = records.read_progress(self._journal)
        self._now = self.before._replace(started=int(time.time()), steps=(), is_finished=False)
        self._scanned: Report | None = None
        self._applied: tuple[Outcome, ...] = ()
        self._notes: tuple[str, ...] = ()

    @property
    def _report(self) -> Report:
        assert self._scanned, "only steps after the scan ask for it"
        return self._scanned

    def run(self) -> Run:
        if not self.before.is_finished:
            self._record(self.before, Run(self.before.status, self.before.steps))
        steps: dict[str, Callable[[], object]] = {
            "open": self._require_open,
            "snapshot": lambda: take_snapshots(self._workspace),
            "index": self._index,
            "scan": self._scan,
            "prompt": lambda: leave_for_hooks(self._report, self._inputs),
            "feedback": lambda: record_implicit_labels(self._report),
            "apply": self._apply,
            "drill": self._drill,
            "model": self._ask_model,
        }
        try:
            for name, step in steps.items():
                if not self._attempt(name, step) and name in records.REQUIRED:
                    break
                if name == records.REQUIRED[-1]:
                    # Kept now, whatever becomes of the slower steps.
                    self._now = self._now._replace(succeeded=int(time.time()))
                    with suppress(CuratorError, OSError):
                        self._write_digest()
        except Stopped:
            pass
        finally:
            done = self._finish()
        return done

    def _attempt(self, name: str, work: Callable[[], object]) -> bool:
        earlier, began = self._now.steps, time.monotonic()
        outcome, error = "failed", "interrupted"
        try:
            records.save_progress(
                self._journal, self._with_steps(*earlier, Step(name, "failed", error=_DIED))
            )
            work()
            outcome, error = "ok", ""
        except _SkippedError:
            outcome, error = "skipped", ""
        except Stopped as stop:
            error = str(stop)
            raise
        # Nobody is watching for a traceback, so even a bug is recorded.
        except Exception as failure:
            error = in_words(failure, self._scanned)
        finally:
            step = Step(name, outcome, round(time.monotonic() - began, 2), error)
            self._now = self._with_steps(*earlier, step)
        return outcome != "failed"

    def _with_steps(self, *steps: Step) -> Progress:
        return self._now._replace(steps=steps)

    def _require_open(self) -> None:
        if self._unopened:
            raise self._unopened

    def _index(self) -> None:
        self._inputs = inputs_of(self._workspace)
        with_index(self._workspace, self._day, lambda index: None)

    def _scan(self) -> None:
        self._scanned = scan_opened(self._workspace, self._day)

    def _refresh(self) -> None:
        self._scanned = refresh(self._workspace, as_of=self._day)

    def _apply(self) -> None:
        # What has expired only on a pretended day must not leave the file today.
        if not self._workspace.settings.auto_apply or self._day > date.today():
            raise _SkippedError
        result = apply_unasked(self._report)
        self._applied = tuple(each for each in result.outcomes if each.status != "refused")
        self._notes = result.notes
        if self._applied:
            # A fix can create a topic file.
            old = self._workspace
            self._workspace = Workspace(old.root, old.settings, old.given_transcripts)
            self._refresh()
        if refused := next((each for each in result.outcomes if each.status == "refused"), None):
            raise CuratorError(f"the fix for {refused.file}:{refused.line} was refused: {refused.message}")

    def _drill(self) -> None:
        if any(each["day"] == str(self._day) for each in past_drills(self._journal)):
            raise _SkippedError
        record_drill(self._journal, run_drill(self._report))

    def _ask_model(self) -> None:
        judge = choose_judge(self._workspace.settings, None, self._model_url, self._model)
        if not judge:
            raise _SkippedError
        due = plan(self._report, judge)
        if due.withholds_code and due.packets:
            self._notes += (CODE_OFFER,)
        summary = ask(self._report, judge, due)
        # The answers from before a failure count too.
        if summary.answered:
            self._refresh()
        if summary.error:
            raise CuratorError(summary.error)

    def _write_digest(self) -> Path:
        waiting = self._scanned.sure_findings if self._scanned else None
        applied = recently_applied(self._workspace) if self._scanned else []
        text = digest_of(self._now.started, self._now.steps, waiting, set(self.before.waiting), applied)
        return self._journal.write_file(records.DIGEST, text.encode())

    def _finish(self) -> Run:
        ids = (
            tuple(found.id for found in self._scanned.sure_findings) if self._scanned else self.before.waiting
        )
        known, digest = set(self.before.waiting), None
        try:
            digest = self._write_digest()
        except (CuratorError, OSError) as error:
            self._now = self._with_steps(*self._now.steps, Step("digest", "failed", error=in_words(error)))
        steps, new = self._now.steps, tuple(key for key in ids if key not in known)
        waiting = len(ids) if self._scanned else None
        done = Run(status_of(steps), steps, waiting, new, self._applied, self._notes, digest)
        self._record(self._now, done)
        records.save_progress(self._journal, self._now._replace(is_finished=True, waiting=ids))
        return done

    def _record(self, progress: Progress, done: Run) -> None:
        self._journal.append("run", started=timing.utc_time(progress.started), **_record_of(done))
