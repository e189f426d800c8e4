"""What a Corvin check needs of a body of passages."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from curator.evidence.passage import Passage

if TYPE_CHECKING:
    from curator.evidence.columns import Columns


@dataclass(slots=True)
class Watch:
    """The passages that could change a look-up's result: those whose terms weigh at least `least`."""

    weights: Mapping[str, float]
    least: float = 0
    in_context: float = 1
    """The share of its weight that a term has in a passage's context."""
    needs: Collection[str] = ()
    """If there are any, the passage's own text must hold one of these too."""
    length_penalty: float = 0
    """As `length_factor` takes it."""


class Record(Protocol):
    @property
    def columns(self) -> "Columns": ...

    def watch(self, watch: Watch) -> None:
        """Whoever looks in `columns` says which passages matter, so that the result can be kept."""

    def passages(self, ids: Iterable[int]) -> list[Passage]: ...

    def cued(self, ids: list[int], kinds: frozenset[str]) -> list[int]:
        """Without most of those that have no cue of these kinds. It spares loading them."""

    def rarity(self, term: str) -> float: ...

    def is_distinctive(self, term: str) -> bool: ...
