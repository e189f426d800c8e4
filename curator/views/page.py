"""The terminal, and the pieces that every view is made of."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from curator.text.terminal import printable, printable_line

if TYPE_CHECKING:
    from curator.service.results import Citation

LABEL_WIDTH = 9
WIDEST = 120
NARROWEST = 40


class Page(Console):
    """Prints text as it is: no markup, emoji codes or guessed highlights."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)

    def on_broken_pipe(self) -> None:
        # rich would exit with 1, which here means "the answer is no".
        raise BrokenPipeError

    def paragraph(self, text: Text | str, indent: int = 0) -> None:
        for line in self._wrapped(text, indent):
            self.print(Text(" " * indent) + line)

    def field(self, label: str, text: Text | str) -> None:
        """A label in the margin, with its text hanging beside it."""
        for line in self._wrapped(text, LABEL_WIDTH + 2):
            row = Text.assemble((label.rjust(LABEL_WIDTH), "dim"), "  ", line)
            row.rstrip()
            self.print(row)
            label = ""

    def citation(self, label: str, cited: "Citation") -> None:
        self.field(label, cited_at(cited))
        self.field("", literal(f"“{cited.quote}”", "italic"))

    def quotes(self, citations: "list[Citation]") -> None:
        for position, cited in enumerate(citations):
            if position:
                self.print()
            self.paragraph(cited_at(cited))
            self.paragraph(cited.quote, indent=2)

    def _wrapped(self, text: Text | str, indent: int) -> list[Text]:
        text = literal(text) if isinstance(text, str) else text
        if not self.is_terminal:
            # Whole lines are easier to grep.
            return list(text.split("\n"))
        lines = text.wrap(self, max(NARROWEST, min(self.width, WIDEST)) - indent)
        for line in lines:
            line.rstrip()
        return list(lines)


def literal(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def place(file: str, line: int) -> str:
    return f"{printable_line(file)}:{line}"


def short_place(file: str, line: int) -> str:
    """For where room is scarce: a long path into a host's home keeps only its last folder."""
    parts = file.split("/")
    return place("/".join(["…", *parts[-2:]]) if parts[0] in ("~", "") and len(parts) > 3 else file, line)


def cited_at(cited: "Citation") -> Text:
    return Text.assemble((printable_line(cited.place), "cyan"), f", {cited.date}" if cited.date else "")
