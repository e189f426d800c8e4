"""Plots made of characters. They say everything by shape, so they need no colour."""

from collections.abc import Sequence
from math import ceil

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def columns(values: Sequence[float], top: float, rows: int = 1) -> list[str]:
    """One column for each value, top row first. Anything above nothing shows, and nothing is a dot."""
    heights = [ceil(8 * rows * min(value, top) / top) if top and value > 0 else 0 for value in values]
    return [
        "".join(_EIGHTHS[max(0, min(8, height - 8 * row))] if height or row else "·" for height in heights)
        for row in reversed(range(rows))
    ]


def interval(value: float, low: float, high: float, cells: int) -> str:
    """A share and its interval, on a scale from 0 to 1."""
    at, first, last = (round(share * (cells - 1)) for share in (value, low, high))
    return "".join("●" if cell == at else "━" if first <= cell <= last else "·" for cell in range(cells))


def axis(left: str, right: str, cells: int) -> str:
    return left + right.rjust(max(len(right) + 1, cells - len(left)))
