"""The queue of findings, and the keys that settle them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content
from textual.widgets import Input, Static

from curator.errors import CuratorError
from curator.service import review, sections
from curator.service.results import CHECKS, Assessment, Citation, Finding
from curator.service.source_lines import Surroundings
from curator.text.plurals import counted
from curator.views.page import place
from curator_tui.dialogs.choose import Choose
from curator_tui.dialogs.confirm import Confirm
from curator_tui.dialogs.edit import Edit, edit_outside
from curator_tui.dialogs.looks import Looks
from curator_tui.drawing import findings as drawing
from curator_tui.drawing.entries import MOST_QUOTES, draw_scores, scores_hint
from curator_tui.drawing.gains import draw_gains
from curator_tui.drawing.wrapped_text import MUTED, TextBlock, literal
from curator_tui.panes import WIDE, Rows, Search
from curator_tui.queue import PAGE_SIZE, Filter, page_of
from curator_tui.review_state import ReviewState
from curator_tui.tabs import review_keys
from curator_tui.tabs.memory import MemoryTab
from curator_tui.tabs.tab import CuratorTab

_WRITES_ELSEWHERE = ("move", "promote")
_SNOOZES = {"Two weeks": 14, "A day": 1, "A week": 7, "A month": 30, "Three months": 91}


class ReviewTab(CuratorTab):
    TITLE = "Review"
    ABOUT = "The entries in doubt, worst first. Every decision can be undone."
    HAS_SCORES = True
    MARKS: ClassVar[Mapping[str, str]] = {
        "●●●": "High confidence",
        "●●○": "Medium confidence",
        "●○○": "Low confidence",
        "┃": "The quoted line, among its neighbours",
        "So far": "Since you opened the review: untrue entries fixed, size, and room under the host's limit",
        "On offer": "Untrue entries in the queue, and roughly the size and room after all its fixes",
    }
    BINDINGS: ClassVar[list[BindingType]] = review_keys.BINDINGS

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.filter = Filter()
        self.shown: list[Finding] = []
        self.page = range(0)
        self.rows = Rows(classes="pane index first")
        self.rows.border_title = "Findings"
        self.search = Search("Filter by words")
        self.gains = Static(id="gains")
        self._wanted = ""
        self._reading = ""
        self._one_line = False

    @property
    def position(self) -> int:
        return self.page.start + (self.rows.highlighted or 0)

    @property
    def selected(self) -> Finding | None:
        return self.shown[self.position] if self.shown else None

    def compose(self) -> ComposeResult:
        yield self.gains
        with Container(classes="split"):
            yield self.rows
            yield self.reader
        yield self.search

    def draw(self, state: ReviewState) -> None:
        self.gains.update(draw_gains(self.main.tally.gains(state.report, state.fits, state.findings)))
        selected, position, earlier = self.selected, self.position, {each.id for each in self.shown}
        wanted = self._wanted or (selected.id if selected else "")
        self.shown, self._wanted = self.filter.keep(state.findings), ""
        same = [at for at, each in enumerate(self.shown) if each.id == wanted]
        # A judge's finding may have taken the place of a rule's.
        heirs = [
            at
            for at, each in enumerate(self.shown)
            if selected and each.model and each.entry.id == selected.entry.id and each.id not in earlier
        ]
        self._go_to([*same, *heirs, position][0])

    def finding_returned(self, finding: Finding) -> None:
        self._wanted = finding.id

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        finding, state = self.selected, self.state
        if action == "accept":
            return bool(finding and finding.fix) or None
        if action == "worth_a_look":
            return bool(state and state.report.worth_a_look)
        if action in ("pin", "archive", "show_in_memory"):
            return bool(finding and state and state.entries_of(finding)) or None
        if action in ("edit", "edit_outside", "reject", "snooze", "accept_page"):
            return bool(finding) or None
        return len(self.shown) > PAGE_SIZE if action == "page" else True

    def on_resize(self) -> None:
        if self._one_line != (self.app.size.width < WIDE):
            self._one_line = not self._one_line
            self.state_changed()

    def on_option_list_option_highlighted(self) -> None:
        if self.selected and self.selected.id != self._reading:
            self._show_selected()
            self.refresh_bindings()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._set_filter(replace(self.filter, words=event.value))

    def on_input_submitted(self) -> None:
        self.enter()

    def action_accept(self) -> None:
        if self.state and self.selected:
            self.main.decisions.accept(self.state, self.selected)

    def action_reject(self) -> None:
        if self.state and self.selected:
            self.main.decisions.reject(self.state, self.selected)

    def action_pin(self) -> None:
        if self.state and self.selected:
            self.main.decisions.toggle_pin(self.state, self.state.entries_of(self.selected))

    def action_archive(self) -> None:
        if not (self.state and (finding := self.selected)):
            return
        if not finding.is_block:
            self.main.decisions.archive(self.state, self.state.entries_of(finding))
        elif finding.fix and finding.fix.action == "archive":
            self.action_accept()
        else:
            instead, diff = sections.archiving_instead(finding), TextBlock()
            drawing.add_fix(diff, instead, self.state.report)
            self.app.push_screen(
                Confirm(f"Instead, {drawing.fix_in_words(instead)}?", diff, "Archive"),
                lambda agreed: (
                    self.main.decisions.accept(self._holding(finding), instead) if agreed else None
                ),
            )

    def action_snooze(self) -> None:
        if self.state and (finding := self.selected):
            days = {name: self.state.report.as_of + timedelta(length) for name, length in _SNOOZES.items()}
            self.app.push_screen(
                Choose("Snooze for", {f"{name:<14}until {day}": day for name, day in days.items()}),
                lambda day: self.main.decisions.snooze(self._holding(finding), finding, day) if day else None,
            )

    def action_edit(self) -> None:
        if finding := self._to_reword():
            title, (old, draft) = f"Edit {place(finding.file, finding.lines[0])}", _texts(finding)
            if finding.fix and finding.fix.action in _WRITES_ELSEWHERE:
                title, old = drawing.fix_in_words(finding), ""
            self.app.push_screen(Edit(title, old, draft), partial(self._save, finding))

    def action_edit_outside(self) -> None:
        if finding := self._to_reword():
            try:
                self._save(finding, edit_outside(self.app, _texts(finding)[1]))
            except (CuratorError, OSError, UnicodeError) as error:
                self.main.report_error(error)

    def action_accept_page(self) -> None:
        fixable = [self.shown[at] for at in self.page if self.shown[at].fix]
        safe = [finding for finding in fixable if finding.is_safe and not finding.is_block]
        if self.state and safe:
            trial = partial(review.apply, self.state.as_shown(), [each.id for each in safe], dry_run=True)
            left = len(fixable) - len(safe)
            self.fetch("trial", trial, partial(self._confirm_batch, self.state, safe, left))
        elif fixable:
            self.main.warn(drawing.left_alone(len(fixable)))
        else:
            self.main.status.say("No finding on this page has a fix.", MUTED)

    def action_page(self, step: int) -> None:
        if 0 <= self.page.start + step * PAGE_SIZE < len(self.shown):
            self._go_to(self.page.start + step * PAGE_SIZE)

    def action_read(self, pages: int) -> None:
        self.reader.turn(pages)

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.call_after_refresh(self.rows.scroll_to_highlight)
        self._show_selected()

    def action_search(self) -> None:
        self.search.open()

    def action_choose_filter(self) -> None:
        wide = replace(self.filter, check="", file="")
        findings = wide.keep(self.state.findings if self.state else [])
        checks, files = Counter(each.check for each in findings), Counter(each.file for each in findings)
        choices = {f"{len(findings):>4}  everything": wide}
        choices |= {f"{number:>4}  {check}": replace(wide, check=check) for check, number in checks.items()}
        choices |= {
            f"{number:>4}  in {file}": replace(wide, file=file) for file, number in files.most_common()
        }
        self.app.push_screen(Choose("Show only", choices), self._set_filter)

    def action_toggle_doubtful(self) -> None:
        self._set_filter(replace(self.filter, doubtful=not self.filter.doubtful))

    def action_clear_filter(self) -> None:
        self.search.close()
        self._set_filter(Filter(doubtful=self.filter.doubtful))
        self.enter()

    def action_show_in_memory(self) -> None:
        if self.selected:
            self._open_memory(self.selected.file, self.selected.lines[0])

    def action_worth_a_look(self) -> None:
        def show(chosen: Assessment | None) -> None:
            if chosen:
                self._open_memory(chosen.claim.entry.file, chosen.claim.entry.first)

        if self.state:
            self.app.push_screen(Looks(self.state.report.worth_a_look), show)

    def _to_reword(self) -> Finding | None:
        """Where no one text can stand for the fix, a group is split, and a block is shown in its file."""
        finding = self.selected
        if self.state and finding and finding.members:
            self.state.split(finding)
            self.state_changed()
            self.main.status.say(f"Split into {len(finding.members):,} findings.", MUTED)
            return None
        if finding and finding.fix and finding.fix.parts and not sections.part_to_reword(finding.fix):
            self._open_memory(finding.file, finding.lines[0])
            self.main.status.say("Several places change: edit each with e.", MUTED)
            return None
        return finding

    def _open_memory(self, file: str, line: int) -> None:
        memory = self.app.query_one(MemoryTab)
        self.main.open_tab(memory)
        memory.go_to(file, line)

    def _set_filter(self, chosen: Filter | None) -> None:
        if chosen and chosen != self.filter:
            self.filter = chosen
            self.page, self.rows.highlighted = range(0), 0
            self.state_changed()

    def _holding(self, *findings: Finding) -> ReviewState:
        """A scan may have dropped them while a dialog was open. The edit itself will then say why."""
        assert self.state
        self.state.put_back([(self.position, finding) for finding in findings])
        return self.state

    def _save(self, finding: Finding, text: str | None) -> None:
        if text is None:
            return
        old, draft = _texts(finding)
        is_proposed = finding.fix and text == draft and (draft != old or finding.fix.text == text)
        if not text.strip() or (text == old and not is_proposed):
            self.main.status.say("Nothing changed. To remove an entry, archive it with x.", MUTED)
        else:
            self.main.decisions.accept(self._holding(finding), finding, None if is_proposed else text)

    def _confirm_batch(
        self, state: ReviewState, findings: list[Finding], by_models: int, trial: review.Result
    ) -> None:
        refused = {outcome.id for outcome in trial.outcomes if outcome.status == "refused"}
        possible = [finding for finding in findings if finding.id not in refused]

        def accept(agreed: bool | None) -> None:
            if agreed and possible:
                self.main.decisions.accept_together(self._holding(*possible), possible)

        title = f"Accept {counted(len(possible), 'fix', 'fixes')}?"
        self.app.push_screen(
            Confirm(title, drawing.draw_batch(findings, by_models, trial, state.report), "Accept"), accept
        )

    def _go_to(self, position: int) -> None:
        position = max(0, min(position, len(self.shown) - 1))
        self.page = page = page_of(position, len(self.shown))
        scrolled = self.rows.scroll_y
        self.rows.set_options(drawing.queue_row(self.shown[at], one_line=self._one_line) for at in page)
        self.rows.scroll_y = scrolled
        self.rows.highlighted = position - page.start if page else None
        span = f"{page.start + 1}–{page.stop} of {len(self.shown):,} · n next"
        count = span if len(self.shown) > PAGE_SIZE else f"{len(self.shown)} to review"
        looks = len(self.state.report.worth_a_look) if self.state else 0
        count += f" · w {looks} worth a look" if looks else ""
        title = ["Findings", self.filter.in_words(), count if self._one_line else ""]
        self.rows.border_title = literal(" · ".join(filter(None, title)))
        self.rows.border_subtitle = count
        self._show_selected()

    def _show_selected(self) -> None:
        state, finding = self.state, self.selected
        if state is None:
            return
        if self._reading != (finding.id if finding else ""):
            self._reading = finding.id if finding else ""
            self.reader.scroll_home(animate=False, immediate=True)
        self.reader.border_title = drawing.finding_title(finding) if finding else Content("")
        assessment = state.assessment_of(finding) if finding else None
        pinned = "pinned" if finding and state.is_pinned(state.entries_of(finding)) else ""
        zoom = "z unzoom" if self.has_class("-zoomed") else "z zoom" if finding and self._one_line else ""
        self.reader.set_hint(pinned, zoom, scores_hint(self.main.shows_scores) if assessment else "")
        if finding is None:
            checks = [name for name in CHECKS if name not in state.report.workspace.settings.disabled_checks]
            others = len(Filter(doubtful=self.filter.doubtful).keep(state.findings))
            doubtful = len(state.findings) - others
            self.text.update(drawing.draw_empty(state.report, checks, filtered=others, doubtful=doubtful))
            return
        if assessment and self.main.shows_scores:
            self.text.update(draw_scores(assessment))
            return

        is_tight = self._one_line and not self.has_class("-zoomed")

        def show(around: Mapping[Citation, Surroundings]) -> None:
            if self.selected is finding and not (assessment and self.main.shows_scores):
                self.text.update(
                    drawing.draw_finding(finding, assessment, state.report, around, tight=is_tight)
                )

        quotes = drawing.evidence_of(finding)[:MOST_QUOTES]
        show(state.source_lines.known(quotes))
        self.fetch("quotes", partial(state.source_lines.surroundings, quotes), show)


def _texts(finding: Finding) -> tuple[str, str]:
    """What the file has, and the draft from which the owner starts."""
    fix, old = finding.fix, finding.entry.text
    if fix and (part := sections.part_to_reword(fix)):
        return part.old, part.new or part.old
    return old, fix.text if fix and fix.text else old
