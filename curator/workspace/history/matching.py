"""Which items of one version became which items of the next."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from itertools import chain

from rapidfuzz import fuzz, process

from curator.text.terms import terms
from curator.workspace.history.meaning import label_of
from curator.workspace.history.versions import Item

Items = dict[int, Item]
"""By their place in the version."""

_LIKE_IN_SECTION = 60
_LIKE_ELSEWHERE = 75
_CONTAINED = 0.8
_SELF_CONTAINED_TERMS = 4
_CANDIDATES = 5
_MAX_COMPARISONS = 250_000
_COMPARED_CHARACTERS = 1000


def take_equal(old: Items, new: Items, key: Callable[[Item], Hashable]) -> dict[int, int]:
    """Pair, in order, the items whose keys are equal and not None, and remove them. Maps new to old."""
    if not old or not new:
        return {}
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, item in old.items():
        waiting[key(item)].append(at)
    waiting.pop(None, None)
    pairs = {at: queue.popleft() for at, item in new.items() if (queue := waiting.get(key(item)))}
    for new_at, old_at in pairs.items():
        del new[new_at], old[old_at]
    return pairs


def wherever_it_stands(item: Item) -> Hashable:
    """A key for moved items. `Status: paused` means something else under every heading, so it has none."""
    is_free = item.is_heading or _is_self_contained(item.body)
    return (item.body, item.is_heading) if is_free else None


@lru_cache(maxsize=1 << 14)
def _is_self_contained(body: str) -> bool:
    return len(terms(body)) >= _SELF_CONTAINED_TERMS


def find_origins(old: Items, new: Items, homes: Mapping[str, str]) -> dict[int, list[int]]:
    """For edited items, the old ones that each was made from, the closest first.

    `homes` maps a section that was renamed to its new name.
    """
    old = {at: item._replace(section=homes.get(item.section, item.section)) for at, item in old.items()}
    if len(old) * len(new) <= _MAX_COMPARISONS:
        return _origins(old, new)
    sections: dict[str, tuple[Items, Items]] = defaultdict(lambda: ({}, {}))
    for side, items in enumerate((old, new)):
        for at, item in items.items():
            sections[item.section][side][at] = item
    origins: dict[int, list[int]] = {}
    for before, after in sections.values():
        if len(before) * len(after) <= _MAX_COMPARISONS:
            origins |= _origins(before, after)
        else:
            origins |= {at: [origin] for at, origin in take_equal(before, after, _slot).items()}
    return origins


def _slot(item: Item) -> Hashable:
    return (item.section, item.parent, label, item.is_heading) if (label := label_of(item.body)) else None


def _origins(old: Items, new: Items) -> dict[int, list[int]]:
    if not old or not new:
        return {}
    old_terms, new_terms = ({at: set(terms(i.body)) for at, i in side.items()} for side in (old, new))
    left, arrived = dict(old), dict(new)
    origins = {}
    for _, new_at, old_at in sorted(_alike(old, new, old_terms, new_terms)):
        if new_at in arrived and old_at in left:
            origins[new_at] = [old_at]
            del arrived[new_at], left[old_at]
    origins |= {at: [origin] for at, origin in take_equal(left, arrived, _slot).items()}
    new_holders, old_holders = _holders(new_terms if left else {}), _holders(old_terms if arrived else {})
    for old_at, item in left.items():
        if (merged_into := _container(item, old_terms[old_at], new, new_holders)) is not None:
            origins.setdefault(merged_into, []).append(old_at)
    for new_at, item in arrived.items():
        if (split_from := _container(item, new_terms[new_at], old, old_holders)) is not None:
            origins.setdefault(new_at, [split_from])
    return origins


def _alike(
    old: Items, new: Items, old_terms: Mapping[int, set[str]], new_terms: Mapping[int, set[str]]
) -> list[tuple[float, int, int]]:
    """Candidate pairs, each with a rank that sorts the best first."""
    texts = {at: item.body[:_COMPARED_CHARACTERS].casefold() for at, item in old.items()}
    neighbours: dict[str, dict[int, str]] = defaultdict(dict)
    for at, item in old.items():
        neighbours[item.section][at] = texts[at]
    pairs = []
    for new_at, item in new.items():
        text, words = item.body[:_COMPARED_CHARACTERS].casefold(), new_terms[new_at]
        near = neighbours[item.section]
        searches = [(near, fuzz.ratio, _LIKE_IN_SECTION), (near, fuzz.token_sort_ratio, _LIKE_IN_SECTION)]
        if item.is_heading or len(words) >= _SELF_CONTAINED_TERMS:
            searches.append((texts, fuzz.ratio, _LIKE_ELSEWHERE))
        for choices, scorer, cutoff in searches:
            found = process.extract(text, choices, scorer=scorer, score_cutoff=cutoff, limit=_CANDIDATES)
            for _, score, old_at in found:
                other = old[old_at]
                if other.is_heading == item.is_heading and not words.isdisjoint(old_terms[old_at]):
                    agreement = (other.section == item.section) + (other.parent == item.parent)
                    agreement += _slot(item) is not None and _slot(item) == _slot(other)
                    pairs.append((-score - 10 * agreement, new_at, old_at))
    return pairs


def _holders(terms_of: Mapping[int, set[str]]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for at, words in terms_of.items():
        for word in words:
            holders[word].append(at)
    return holders


def _container(item: Item, words: set[str], others: Items, holders: Mapping[str, list[int]]) -> int | None:
    """The other item that holds nearly all of this one's terms."""
    if item.is_heading or len(words) < 2:
        return None
    is_free, least = len(words) >= _SELF_CONTAINED_TERMS, _CONTAINED * len(words)
    shared = Counter(chain.from_iterable(holders.get(word, ()) for word in words))
    fitting = (
        at
        for at in sorted(at for at, count in shared.items() if count >= least)
        if not others[at].is_heading and (is_free or others[at].section == item.section)
    )
    return max(fitting, key=shared.__getitem__, default=None)
