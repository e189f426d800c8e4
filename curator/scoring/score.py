"""A score, and the reasons that make it up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Reason(NamedTuple):
    text: str
    weight: float
    """The score that this reason would give alone."""


@dataclass(frozen=True, slots=True)
class Score:
    value: float
    reasons: tuple[Reason, ...]

    @classmethod
    def of(cls, reasons: Iterable[Reason]) -> "Score":
        """Combine reasons as independent chances, so that each raises the score and none takes it past 1."""
        ordered = tuple(sorted(reasons, key=lambda reason: -reason.weight))
        return cls(round(1 - math.prod(1 - reason.weight for reason in ordered), 3), ordered)
