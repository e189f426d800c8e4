"""Text that wraps beside a margin, and the styles that every view shares."""

from rich.segment import Segment
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual

from curator.text.terminal import printable

MUTED = "$text-muted"
LINK = "$text-primary"
GOOD = "$text-success"
WARY = "$text-warning"
BAD = "$text-error"

_NOTHING = Content("")


def literal(text: str, style: str = "") -> Content:
    """The only way in for a user's text: neither markup nor escape codes take effect."""
    content = Content(printable(text).replace("\t", "    "))
    return content.stylize(style) if style else content


class TextBlock(Visual):
    """Rows of text. Each hangs beside its margin, however the pane is resized."""

    def __init__(self, *, tight: bool = False) -> None:
        self.is_tight = tight
        """The pane has few lines, so none is spent on spacing."""
        self._rows: list[tuple[Content, Content, Content]] = []

    @property
    def plain(self) -> str:
        return "\n".join(margin.plain + body.plain for margin, _, body in self._rows)

    def add(
        self, body: Content = _NOTHING, margin: Content = _NOTHING, below: Content | None = None
    ) -> "TextBlock":
        """`below` is the margin of the lines that wrap, as wide as `margin`. By default it is blank."""
        self._rows.append((margin, Content(" " * margin.cell_length) if below is None else below, body))
        return self

    def heading(self, title: str, note: Content = _NOTHING) -> None:
        if self._rows and not self.is_tight:
            self.add()
        self.add(literal(title, "bold $text-accent") + "  " + note)

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return sum(
            max(1, body.get_height(rules, max(2, width - margin.cell_length)))
            for margin, _, body in self._rows
        )

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        options = RenderOptions(options.get_style, options.rules, post_style=options.post_style)
        strips = []
        for margin, below, body in self._rows:
            lines = body.render_strips(max(2, width - margin.cell_length), None, style, options)
            for at, line in enumerate(lines or [Strip.blank(0)]):
                edge = (below if at else margin).render(style, end="", parse_style=options.get_style)
                strips.append(Strip([*(Segment(text, look.rich_style) for text, look in edge), *line]))
        return strips[:height]
