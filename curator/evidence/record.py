"""What a Corvin check needs of a body of passages."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from curator.evidence.passage import Passage

Postings = Callable[[str, str], frozenset[int]]


@dataclass(slots=True)
class Watch:
    """The passages that could change a look-up's result: those whose terms weigh at least `least`."""

    weights: Mapping[str, float]
    least: float = 0
    in_context: float = 1
    """The share of its weight that a term has in a passage's context."""
    needs: Collection[str] = ()
    """If there are any, the passage's own text must hold one of these too."""


class Record(Protocol):
    def postings(self, term: str, column: str = "body") -> frozenset[int]:
        """The passages that hold the term in their `body`, their `context` or `either`."""

    def holding_any(self, terms: frozenset[str]) -> frozenset[int]:
        """For choosing among the passages that a watched look-up found."""

    def watching(self, watch: Watch) -> Postings:
        """`postings`, for a look-up that says which passages matter to it, so its result is kept longer."""

    def passages(self, ids: Iterable[int]) -> list[Passage]: ...

    def day_numbers(self) -> Mapping[int, int]:
        """For each passage's id, a number that grows with its day."""

    def rarity(self, term: str) -> float: ...

    def is_distinctive(self, term: str) -> bool: ...
