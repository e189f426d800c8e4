"""What a Corvin check needs of a body of passages."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from curator.evidence.passage import Passage


class Record(Protocol):
    def postings(self, term: str, column: str = "body") -> frozenset[int]: ...

    def passages(self, ids: Iterable[int]) -> list[Passage]: ...

    def day_numbers(self) -> Mapping[int, int]:
        """For each passage's id, a number that grows with its day."""

    def rarity(self, term: str) -> float: ...

    def is_distinctive(self, term: str) -> bool: ...
