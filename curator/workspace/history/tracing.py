"""Follow each entry through a sequence of versions. Nothing here knows where the versions come from."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from curator.workspace.history.lineage import Basis, Change, Lineage, Revision
from curator.workspace.history.matching import Items, find_origins, take_equal, wherever_it_stands
from curator.workspace.history.meaning import changes_meaning, is_excerpt, is_reformatted
from curator.workspace.history.versions import Item, Version

# An entry that left is recognised on its return for this many versions.
_VERSIONS_REMEMBERED = 20


class Thread(NamedTuple):
    """An entry's lineage so far."""

    item: Item
    revisions: tuple[Revision, ...]
    written: date
    weak: bool
    passed_over: int = 0

    def lineage(self, basis: Basis) -> Lineage:
        return Lineage(self.revisions, self.written, basis, self.weak, self.passed_over)


@dataclass(frozen=True, slots=True)
class Trace:
    threads: list[Thread] = field(default_factory=list)
    """One for each item of the latest version, in its order."""
    gone: list[list[Thread]] = field(default_factory=list)
    """Those that left in each of the last versions, newest first."""

    def to_json(self) -> object:
        return [[_dump(thread) for thread in threads] for threads in (self.threads, *self.gone)]

    @classmethod
    def from_json(cls, value: Any) -> "Trace":
        threads, *gone = ([_load(*thread) for thread in threads] for threads in value)
        return cls(threads, gone)


def trace(versions: Iterable[Version], start: Trace | None = None) -> Trace:
    """The versions come oldest first, and follow those that made `start`."""
    state = start or Trace()
    for version in versions:
        state = _advance(state, version)
    return state


def _advance(state: Trace, version: Version) -> Trace:
    earlier = [*state.threads, *(thread for threads in state.gone for thread in threads)]
    items = [thread.item for thread in earlier]
    old: Items = dict(enumerate(items[: len(state.threads)]))
    gone: Items = dict(enumerate(items[len(old) :], len(old)))
    new: Items = dict(enumerate(version.items))

    kept = take_equal(old, new, lambda item: item)
    kept |= take_equal(old, new, lambda item: (item.body, item.section, item.is_heading))
    kept |= take_equal(old, new, wherever_it_stands)
    homes = _renamed_sections(items[: len(state.threads)], version.items, old, new)
    kept |= take_equal(old, new, lambda item: (item.body, homes.get(item.section, item.section)))
    if new:
        kept |= take_equal(gone, new, lambda item: item)
        kept |= take_equal(gone, new, wherever_it_stands)
    origins = find_origins(old, new, homes)

    edited = {
        at: _edited(item, [earlier[origin] for origin in origins.get(at, ())], version)
        for at, item in new.items()
    }
    touched = {
        thread.item.section
        for thread in edited.values()
        if thread.revisions[-1].commit == version.commit and not thread.item.is_heading
    }
    threads = []
    for at, item in enumerate(version.items):
        thread = edited.get(at) or earlier[kept[at]]
        if at in kept and ((passed := _section_of(item) in touched) or thread.item != item):
            thread = thread._replace(item=item, passed_over=thread.passed_over + passed)
        threads.append(thread)

    used = {origin for group in origins.values() for origin in group}
    still_gone, at = [[earlier[at] for at in old if at not in used]], len(state.threads)
    for group in state.gone[: _VERSIONS_REMEMBERED - 1]:
        still_gone.append([thread for place, thread in enumerate(group, at) if place in gone])
        at += len(group)
    return Trace(threads, still_gone)


def _section_of(item: Item) -> str:
    """A heading belongs with what stands under it."""
    return f"{item.section}\n{item.body}".lstrip("\n") if item.is_heading else item.section


def _renamed_sections(before: list[Item], after: list[Item], old: Items, new: Items) -> dict[str, str]:
    """A section that vanished lives on in the new one that has its title, or most of its lines."""
    if not old or not new:
        return {}
    sections_before, sections_after = ({item.section for item in items} for items in (before, after))
    holders: dict[str, set[str]] = defaultdict(set)
    for item in after:
        if item.section not in sections_before:
            holders[item.body].add(item.section)
    votes: dict[str, Counter[str]] = {section: Counter() for section in sections_before - sections_after}
    sizes = Counter(item.section for item in before)
    for item in before:
        if item.section in votes:
            votes[item.section].update(sorted(holders.get(item.body, ()))[:_VERSIONS_REMEMBERED])
    titled = {_title(section): section for section in sorted(sections_after - sections_before)}
    homes = {}
    for section, counts in votes.items():
        if _title(section) in titled and not counts:
            homes[section] = titled[_title(section)]
        elif counts:
            home = max(counts, key=lambda other: (_title(other) == _title(section), counts[other]))
            if _title(home) == _title(section) or counts[home] * 2 >= sizes[section]:
                homes[section] = home
    return homes


def _title(section: str) -> str:
    return "".join(filter(str.isalnum, section.rpartition("\n")[2].casefold()))


def _edited(item: Item, origins: list[Thread], version: Version) -> Thread:
    def revision(change: Change) -> Revision:
        return Revision(version.day, version.commit, item.body, change)

    if not origins:
        return Thread(item, (revision("added"),), version.day, version.weak)
    bodies = [origin.item.body for origin in origins]
    if len(origins) == 1 and is_reformatted(bodies[0], item.body):
        return origins[0]._replace(item=item)
    past = min(origins, key=lambda origin: origin.revisions[0].day).revisions
    if not is_excerpt(item.body, bodies[0]) and changes_meaning(bodies, item.body):
        return Thread(item, (*past, revision("changed")), version.day, version.weak)
    # A merged entry has said all that it says only since its youngest part was written.
    youngest = max(origins, key=lambda origin: origin.written)
    change: Change = "merged" if len(origins) > 1 else "reworded"
    return Thread(item, (*past, revision(change)), youngest.written, youngest.weak)


def _dump(thread: Thread) -> object:
    revisions = [(r.day.toordinal(), r.commit, r.text, r.change) for r in thread.revisions]
    return thread.item, revisions, thread.written.toordinal(), thread.weak, thread.passed_over


def _load(item: Any, revisions: Any, written: int, weak: bool, passed_over: int) -> Thread:
    past = tuple(Revision(date.fromordinal(day), *rest) for day, *rest in revisions)
    return Thread(Item(*item), past, date.fromordinal(written), weak, passed_over)
