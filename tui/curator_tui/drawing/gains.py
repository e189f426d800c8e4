"""Two lines above the queue: what the review has gained, and what is still to gain."""

from pathlib import PurePosixPath

from textual.content import Content

from curator.service.gains import Gain, Gains
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator_tui.drawing.wrapped_text import BAD, GOOD, MUTED, WARY, literal

_GAP = 2


def draw_gains(gains: Gains) -> Content:
    done, offer = gains
    mended = literal(f"{done.untrue:,} untrue fixed", GOOD if done.untrue else MUTED)
    waiting = literal(f"{offer.untrue:,} untrue to fix", WARY if offer.untrue else MUTED)
    rows = [
        [literal("So far", "bold"), mended, _size(done), _room(done)],
        [literal("On offer", "bold"), waiting, _size(offer), _room(offer)],
    ]
    widths = [max(cell.cell_length for cell in column) + _GAP for column in zip(*rows, strict=True)]
    return Content("\n").join(
        Content("")
        .join(cell.pad_right(width - cell.cell_length) for cell, width in zip(row, widths, strict=True))
        .rstrip()
        for row in rows
    )


def _size(gain: Gain) -> Content:
    if not gain.growth:
        return literal(f"{gain.size:,} chars", MUTED)
    share = gain.growth / max(gain.size - gain.growth, 1)
    words = f"{gain.growth:+,} chars" + (f" ({abs(share):.0%})" if abs(share) >= 0.01 else "")
    return literal(words.replace("-", "−"), GOOD if gain.growth < 0 else "")


def _room(gain: Gain) -> Content:
    if gain.room is None:
        return Content("")
    file, left, unit = gain.room
    amount = counted(abs(left), "line") if unit == "line" else f"{abs(left):,}"
    name = literal(f"{printable_line(PurePosixPath(file).name)} ", MUTED)
    return name + (literal(f"{amount} over limit", BAD) if left < 0 else literal(f"{amount} under limit"))
