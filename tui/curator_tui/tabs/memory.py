"""Each memory file as it reads."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.widgets import Input, OptionList

from curator.service.results import Assessment, Citation, Entry
from curator.service.sections import entries_under
from curator.service.source_lines import Surroundings
from curator.views.page import place
from curator_tui.by_hand import ByHand
from curator_tui.dialogs.choose import Choose
from curator_tui.drawing.entries import MOST_QUOTES, VERDICTS, draw_scores, scores_hint
from curator_tui.drawing.files import (
    Block,
    blocks_of,
    draw_block,
    draw_entry,
    draw_file,
    draw_section,
    file_row,
)
from curator_tui.drawing.wrapped_text import LINK, MUTED, literal
from curator_tui.panes import WIDE, Rows, Search
from curator_tui.review_state import ReviewState
from curator_tui.tabs.tab import CuratorTab, key


class MemoryTab(CuratorTab):
    TITLE = "Memory"
    ABOUT = "Each file as it reads, with each entry's verdict. On a heading, a key acts on the whole section."
    HAS_SCORES = True
    MARKS: ClassVar[Mapping[str, str]] = {
        "▁▄█": "First bar: staleness, how likely the entry no longer holds. Second bar: decay",
        **{look.mark: f"{look.label.capitalize()}: {look.meaning}" for look in VERDICTS.values()},
        "!": "The entry has a finding",
        "◆": "The entry is pinned",
        "╎": "The host cuts this line from the prompt",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        key("memory.search", "slash", "Search", "Find words in all memory files", footer=True),
        Binding("n", "match(1)", "Next", tooltip="Go to the next match", id="memory.next"),
        Binding("N", "match(-1)", "Previous", False, tooltip="Go to the match before", id="memory.previous"),
        Binding(
            "J",
            "heading(1)",
            "Next heading",
            False,
            tooltip="Go to the next heading",
            id="memory.next_heading",
        ),
        Binding(
            "K",
            "heading(-1)",
            "Heading above",
            False,
            tooltip="Go to the heading above",
            id="memory.heading_above",
        ),
        key("memory.choose_file", "f", "File", "Open another file", footer=True),
        key("memory.show_cut", "c", "Cut", "Go to where the host cuts the file"),
        key("memory.edit", "e", "Edit", "Reword the entry or section", footer=True),
        key("memory.edit_outside", "E", "Edit in your editor", "Reword the entry or section in $EDITOR"),
        key("memory.move", "m", "Move", "Move it under another heading, or to a topic file", footer=True),
        key("memory.pin", "p", "Pin", "Never propose to archive it, or lift that", footer=True),
        key("memory.archive", "x", "Archive", "Move it to the archive", footer=True),
        key("memory.clear_search", "escape", "Clear the search", "Stop marking matches"),
        Binding("space", "read(1)", "Read on", False, tooltip="Scroll the details down", id="memory.read_on"),
        Binding("b", "read(-1)", "Read back", False, tooltip="Scroll the details up", id="memory.read_back"),
    ]

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.file = ""
        self.blocks: dict[str, list[Block]] = {}
        self.files = Rows(id="files", classes="pane index")
        self.files.border_title = "Files"
        self.rows = Rows(id="lines", classes="pane first")
        self.search = Search("Search all memory files")
        self._sought = ""

    @property
    def selected(self) -> Block | None:
        blocks, at = self.blocks.get(self.file, []), self.rows.highlighted
        return blocks[at] if at is not None and at < len(blocks) else None

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self.rows
            with Vertical(id="side"):
                yield self.files
                yield self.reader
        yield self.search

    def draw(self, state: ReviewState) -> None:
        report, line = state.report, self.selected.first if self.selected else 1
        starts: defaultdict[str, dict[int, Assessment]] = defaultdict(dict)
        for each in report.entries:
            starts[each.claim.entry.file][each.claim.entry.first] = each
        roles = {file.name: file.role for file in report.workspace.static}
        names = sorted(report.documents, key=lambda name: roles.get(name) != "memory")
        self.blocks = {name: list(blocks_of(report.documents[name], starts[name])) for name in names}
        with self.prevent(OptionList.OptionHighlighted):
            self.files.set_options(file_row(name, state.fits.get(name)) for name in names)
        if names:
            self._open(state, self.file if self.file in names else names[0])
            self.go_to(self.file, line, centre=False)

    def go_to(self, file: str, line: int, *, centre: bool = True) -> None:
        if self.state and file in self.blocks:
            if file != self.file:
                self._open(self.state, file)
            blocks = self.blocks[file]
            at = next((at for at, block in enumerate(blocks) if block.last >= line), len(blocks) - 1)
            self.rows.highlighted = at if blocks else None
            self.call_after_refresh(self.rows.centre if centre else self.rows.scroll_to_highlight)
            self._show_selected()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("edit", "edit_outside", "move", "archive"):
            return bool(self.selected and self.selected.entry) or None
        if action == "pin":
            return bool(self._entries()) or None
        if action == "show_cut":
            return bool(self.state and (fit := self.state.fits.get(self.file)) and fit.cut)
        return bool(self._sought) if action == "match" else True

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self.rows:
            self._show_selected()
        elif (name := list(self.blocks)[event.option_index]) != self.file:
            self.go_to(name, 1)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._seek(event.value.strip())
        if self._sought:
            self.action_match(0)

    def action_search(self) -> None:
        self.search.open()

    def action_clear_search(self) -> None:
        self.search.close()
        self._seek("")

    def action_match(self, step: int) -> None:
        """With a step of 0, the selected entry counts as the next match."""
        names = list(self.blocks)
        places = [
            (at, block.first)
            for at, name in enumerate(names)
            for block in self.blocks[name]
            if block.mentions(self._sought)
        ]
        if not places:
            self.main.status.say(f"No memory file holds “{self._sought}”.", MUTED)
            return
        here = names.index(self.file), self.selected.first if self.selected else 0
        passed = sum(each <= here if step > 0 else each < here for each in places)
        number = (passed + min(step, 0)) % len(places)
        self.go_to(names[places[number][0]], places[number][1])
        self.main.status.say(f"Match {number + 1} of {len(places):,} for “{self._sought}”", MUTED)

    def action_heading(self, step: int) -> None:
        here = self.selected.first if self.selected else 0
        lines = [block.first for block in self.blocks.get(self.file, []) if block.heading]
        if line := next((line for line in lines[::step] if (line - here) * step > 0), None):
            self.go_to(self.file, line)

    def action_choose_file(self) -> None:
        choices = {name: name for name in self.blocks}
        self.app.push_screen(Choose("Open", choices), lambda name: self.go_to(name, 1) if name else None)

    def action_show_cut(self) -> None:
        if self.state:
            self.go_to(self.file, self.state.fits[self.file].cut[0])

    def action_edit(self) -> None:
        self._by_hand(ByHand.edit)

    def action_edit_outside(self) -> None:
        self._by_hand(ByHand.edit_outside)

    def action_move(self) -> None:
        self._by_hand(ByHand.move)

    def action_archive(self) -> None:
        self._by_hand(ByHand.archive)

    def action_pin(self) -> None:
        if self.state and (entries := self._entries()):
            self.main.decisions.toggle_pin(self.state, entries)

    def action_read(self, pages: int) -> None:
        self.reader.turn(pages)

    def _by_hand(self, act: Callable[[ByHand], None]) -> None:
        if self.state and self.selected and self.selected.entry:
            act(ByHand(self, self.state, self.selected.entry))

    def _entries(self) -> list[Entry]:
        """The selected one, or those of the selected heading's section."""
        entry = self.selected.entry if self.selected else None
        return entries_under(self.state.report, entry) if self.state and entry else []

    def _seek(self, words: str) -> None:
        if words != self._sought:
            self._sought = words
            self.state_changed()
        self.enter()

    def _open(self, state: ReviewState, name: str) -> None:
        scrolled, self.file = self.rows.scroll_y if name == self.file else 0, name
        flagged = {
            each.lines[0]
            for each in state.with_inner_findings()
            if each.file == name and each.confidence != "low"
        }
        fit = state.fits.get(name)
        blocks = [block.struck_if_in(state.archived) for block in self.blocks[name]]
        self.rows.set_options(
            draw_block(block, fit, state.pinned, block.first in flagged, self._sought) for block in blocks
        )
        self.rows.scroll_y = scrolled
        self.rows.border_title = literal(name)
        self.rows.border_subtitle = (
            f"{'c the cut · ' if fit and fit.cut else ''}gutter: staleness, decay, verdict"
        )
        with self.prevent(OptionList.OptionHighlighted):
            self.files.highlighted = list(self.blocks).index(name)

    def _show_selected(self) -> None:
        state, block = self.state, self.selected
        if state is None:
            return
        assessment = block.assessment if block else None
        self.reader.scroll_home(animate=False, immediate=True)
        self.reader.border_title = literal(place(self.file, block.first if block else 1), LINK)
        pinned = "pinned" if state.is_pinned(self._entries()) else ""
        self.reader.set_hint(pinned, scores_hint(self.main.shows_scores) if assessment else "")
        self.refresh_bindings()
        if block and block.heading and block.first > 1:
            entries = self._entries()
            self.text.update(draw_section(entries, state.findings_among([block.heading, *entries])))
            return
        if assessment is None:
            self.text.update(draw_file(self.blocks[self.file], state.fits.get(self.file)))
            return
        if self.main.shows_scores:
            self.text.update(draw_scores(assessment))
            return

        def show(around: Mapping[Citation, Surroundings]) -> None:
            if self.selected is block and not self.main.shows_scores:
                findings = [
                    each for each in state.with_inner_findings() if each.entry.id == assessment.claim.entry.id
                ]
                self.text.update(draw_entry(assessment, findings, around, tight=self.app.size.width < WIDE))

        quotes = assessment.verdict.evidence[:MOST_QUOTES]
        show(state.source_lines.known(quotes))
        self.fetch("quotes", partial(state.source_lines.surroundings, quotes), show)
