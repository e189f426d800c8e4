"""Say who would get the owner's notes or code, and ask."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from curator.service.results import Report
from curator.service.verify import Judge, Plan
from curator.text.terminal import printable_line
from curator_tui.dialogs.dialog import Dialog
from curator_tui.drawing.wrapped_text import MUTED, TextBlock, literal
from curator_tui.panes import Reader, Rows

_ONCE = "Nothing is sent until you choose. No memory file is changed."
_REMEMBERED = "From then on v sends without asking, and so does `curator run`."


class Offer(NamedTuple):
    report: Report
    judge: Judge
    plan: Plan
    remember: bool = False

    @property
    def label(self) -> str:
        code = " with code" if self.plan.has_code else ""
        return f"Ask {self.judge.name}{code}{', and remember' if self.remember else ' this once'}"


class Consent(Dialog[Offer]):
    AUTO_FOCUS = "Rows"

    def __init__(self, offers: Sequence[Offer]) -> None:
        super().__init__()
        self._offers = [offer._replace(remember=remember) for offer in offers for remember in (False, True)]
        self._notice = Static(_block(self._offers[0]))

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Have your agent read the memory against its later notes?"
            box.border_subtitle = "enter send · esc cancel"
            yield Rows(*(literal(each.label) for each in self._offers))
            yield Reader(self._notice)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._notice.update(_block(self._offers[event.option_index]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._offers[event.option_index])


def _block(offer: Offer) -> TextBlock:
    block = TextBlock().add(literal(printable_line(offer.plan.notice(offer.judge))))
    return block.add().add(literal(_REMEMBERED if offer.remember else _ONCE, MUTED))
