"""Have a judge read the entries that are due, off the drawing thread, while the owner goes on."""

import asyncio
import time
from pathlib import Path
from threading import Event

from textual.widgets import Input

from curator.errors import CuratorError
from curator.service import prompt, verify
from curator.service.configuration import likely_agent, user_settings_path
from curator.service.judges import CODE_OFFER
from curator.service.results import Report
from curator.service.scan import open_workspace
from curator.text.terminal import printable_line
from curator.views.judging import NOTHING_DUE
from curator_tui.app_protocol import MainApp
from curator_tui.dialogs.consent import Consent, Offer
from curator_tui.drawing import judging as drawing
from curator_tui.drawing.wrapped_text import BAD, GOOD, MUTED, WARY, literal

GROUP = "judge"
"""Of the worker that waits for the judge."""

_TICK_SECONDS = 0.2
_SUMMARY_SECONDS = 30
_MOST_SKIPPED_SHOWN = 3


class Judging:
    def __init__(self, app: MainApp) -> None:
        self.is_running = False
        """From the key to the summary."""
        self._app = app
        self._cancel = Event()
        self._packet = 0

    def start(self) -> None:
        self._cancel = Event()
        self._set_running(True)
        self._app.status.set_task(literal("finding what is due · V stops", MUTED))
        self._app.run_worker(self._prepare(), exit_on_error=False)

    def stop(self) -> None:
        self._cancel.set()

    def _set_running(self, is_running: bool) -> None:
        self.is_running = is_running
        self._app.status.set_task(literal(""))
        self._app.screen_stack[0].refresh_bindings()

    async def _prepare(self) -> None:
        app, cancel = self._app, self._cancel
        try:
            while app.scanner.is_due and not cancel.is_set():
                await asyncio.sleep(_TICK_SECONDS)
            if cancel.is_set():
                return self._set_running(False)
            if app.state is None:
                raise CuratorError("A judge needs a scan that worked. Press ctrl+r to try again.")
            is_chosen, offers = await asyncio.to_thread(_offers, app.state.report)
        except Exception as error:
            self._set_running(False)
            return app.report_error(error)
        # An Enter that was meant for something else must not answer the question.
        while not is_chosen and self._is_owner_occupied() and not cancel.is_set():
            await asyncio.sleep(_TICK_SECONDS)
        due = [offer for offer in offers if offer.plan.packets]
        if cancel.is_set():
            return self._set_running(False)
        for problem in offers[0].plan.skipped[:_MOST_SKIPPED_SHOWN] if offers else ():
            app.warn(f"{problem.file}: {problem.message}")
        if is_chosen and offers[0].plan.withholds_code:
            app.notify(CODE_OFFER, markup=False)
        if not due:
            self._set_running(False)
            app.status.say("Nothing was sent.", MUTED)
            app.notify(NOTHING_DUE, title="Nothing to verify")
        elif is_chosen:
            self._begin(due[0])
        else:
            app.status.set_task(literal(""))
            app.push_screen(Consent(due), self._begin)
        return None

    def _is_owner_occupied(self) -> bool:
        return len(self._app.screen_stack) > 1 or isinstance(self._app.focused, Input)

    def _begin(self, offer: Offer | None) -> None:
        if offer:
            self._app.run_worker(self._run(offer), group=GROUP, exit_on_error=False)
        else:
            self._set_running(False)
            self._app.status.say("Nothing was sent.", MUTED)

    async def _run(self, offer: Offer) -> None:
        app, cancel = self._app, self._cancel
        app.status.say(drawing.sending(offer.judge, offer.plan), MUTED)
        try:
            summary = await self._ask(offer)
            was_stopped = cancel.is_set() and bool(summary.error)
            self._tell(summary, was_stopped)
            if offer.remember and summary.error:
                app.warn(f"{offer.judge.name} was not remembered, since it did not finish.")
            elif offer.remember:
                path = await asyncio.to_thread(_remember, offer)
                app.notify(printable_line(f"{offer.judge.name} is now the judge in {path}."), markup=False)
            if summary.answered:
                # The hooks serve from the cache, and the very next session must have what was found.
                await asyncio.to_thread(prompt.refresh, offer.report.workspace, as_of=offer.report.as_of)
        except Exception as error:
            app.report_error(error)
        finally:
            # However the app ends, the judge's process ends with it.
            cancel.set()
        app.scanner.ask()
        self._set_running(False)

    async def _ask(self, offer: Offer) -> verify.Summary:
        def progress(step: str, done: int, total: int) -> None:
            self._packet = done

        self._packet, shown, began = 0, 0, time.monotonic()
        report, judge, plan, _ = offer
        work = asyncio.ensure_future(
            asyncio.to_thread(verify.ask, report, judge, plan, progress, self._cancel)
        )
        while not work.done():
            if shown != self._packet:
                shown = self._packet
                self._app.scanner.ask()
            self._app.status.set_task(drawing.progress(shown + 1, plan, time.monotonic() - began))
            await asyncio.wait([work], timeout=_TICK_SECONDS)
        return work.result()

    def _tell(self, summary: verify.Summary, was_stopped: bool) -> None:
        has_failed = bool(summary.error) and not was_stopped
        mark, ending, style = "✓", "has finished", GOOD
        if summary.error:
            mark, ending, style = ("✗", "failed", BAD) if has_failed else ("!", "was stopped", WARY)
        self._app.status.say(f"{mark} {summary.model} {ending}", style)
        self._app.notify(
            drawing.summary_text(summary, has_failed=has_failed),
            title=f"The judge {ending}",
            severity="error" if has_failed else "information",
            timeout=_SUMMARY_SECONDS,
            markup=False,
        )


def _offers(report: Report) -> tuple[bool, list[Offer]]:
    """Whether the owner has chosen a judge; and that one, or else each installed agent, likeliest first."""
    # The settings are the owner's consent, and may have changed since the scan.
    settings = open_workspace(report.workspace.root).settings
    if judge := verify.choose_judge(settings):
        offers = _offers_of(report, judge, settings.send_code)
        # With nothing else to send, the key asks about the code.
        return (True, offers[:1]) if offers[0].plan.packets or settings.send_code else (False, offers)
    if not report.unread:
        return False, []
    likeliest = likely_agent(report.workspace)
    if not likeliest:
        raise CuratorError(drawing.no_judge())
    agents = sorted(verify.installed_agents(), key=lambda agent: agent != likeliest)
    made: list[list[Offer]] = []
    for each in filter(None, (verify.choose_judge(settings, agent) for agent in agents)):
        # A plan with code searches the whole repository.
        alike = next((done for done in made if verify.plans_alike(report, done[0].judge, each)), [])
        made.append(
            [offer._replace(judge=each) for offer in alike] or _offers_of(report, each, settings.send_code)
        )
    return False, [offer for done in made for offer in done]


def _offers_of(report: Report, judge: verify.Judge, may_send_code: bool) -> list[Offer]:
    """What the owner has allowed; then the same with code, which needs a consent of its own."""
    plans = [verify.plan(report, judge, code=may_send_code)]
    if plans[0].withholds_code and (wider := verify.plan(report, judge, code=True)).has_code:
        plans.append(wider)
    return [Offer(report, judge, plan) for plan in plans]


def _remember(offer: Offer) -> Path:
    if offer.plan.has_code:
        verify.remember_code(True)
    is_chosen = verify.choose_judge(open_workspace(offer.report.workspace.root).settings)
    return user_settings_path() if is_chosen else verify.remember_agent(offer.judge.name)
