"""A score, and the reasons that make it up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Reason(NamedTuple):
    text: str
    weight: float
    """What it adds to the score. Below zero, it lowers it."""


@dataclass(frozen=True, slots=True)
class Score:
    value: float = 0
    reasons: tuple[Reason, ...] = ()

    @classmethod
    def of(cls, reasons: Iterable[Reason]) -> "Score":
        ordered = tuple(sorted(reasons, key=lambda reason: -reason.weight))
        return cls(round(sum(reason.weight for reason in ordered), 3), ordered)
