"""Share the entries that are due among packets, keeping each file, or else each section, together."""

from collections.abc import Callable, Iterator
from itertools import groupby

from curator.corvin.judging.due import Due


def split(due: list[Due], size_of: Callable[[list[Due]], int], room: int) -> list[list[Due]]:
    groups: list[list[Due]] = []
    left = 0
    for piece in _pieces(due, size_of, room, depth=0):
        size = size_of(piece)
        if size > left:
            groups.append([])
            left = room
        groups[-1] += piece
        left -= size
    return groups


def _pieces(
    due: list[Due], size_of: Callable[[list[Due]], int], room: int, depth: int
) -> Iterator[list[Due]]:
    for _, same in groupby(due, lambda each: (each.claim.entry.file, each.claim.entry.context[:depth])):
        piece = list(same)
        if size_of(piece) <= room:
            yield piece
        elif any(len(each.claim.entry.context) > depth for each in piece):
            yield from _pieces(piece, size_of, room, depth + 1)
        else:
            yield from ([each] for each in piece)
