"""The owner's decisions as the journal has them, and which of them still stand."""

from typing import Any, NamedTuple, TypeVar

from curator.workspace.journal.lines import Record
from curator.workspace.journal.store import Bookmark, Journal

KINDS = ("edit", "overlay", "reject", "snooze", "pin", "unpin", "undo")

T = TypeVar("T", str, int, list[Any], dict[str, Any])


def field(record: Record, key: str, default: T) -> T:
    """The value, if it has the default's type. A journal may have come with a clone."""
    value = record.get(key)
    return value if isinstance(value, type(default)) else default


class Decision(NamedTuple):
    id: str
    kind: str
    batch: str
    file: str
    entry: str
    old: str
    new: str
    finding: Record
    state: str
    """`active`, `undone`, or for an overlay `retired`."""
    record: Record
    is_delivered: bool = False
    """An overlay that came through git. It can be listed and undone, and has no other effect."""


class Pin(NamedTuple):
    """It holds for the entry of this file that has this id, or else this masked text."""

    file: str
    entry: str
    text: str


def read_decisions(journal: Journal) -> list[Decision]:
    """Oldest first, without the edits that were cut short."""
    settled = journal.records("settled")
    done = {field(each, "of", "") for each in settled if each.get("outcome") == "done"}
    retired = {field(each, "of", "") for each in journal.records("retired")}
    undone: set[str] = set()
    decisions = []
    for record in reversed(journal.records(*KINDS)):
        key = record["id"]
        if record.get("files") and key not in done:
            continue
        state = "undone" if key in undone else "retired" if key in retired else "active"
        if record["type"] == "undo" and state == "active":
            undone.add(field(record, "of", ""))
        if state != "undone":
            retired.add(field(record, "replaces", ""))
        batch, file, entry, old, new = (
            field(record, k, "") for k in ("batch", "file", "entry", "old", "new")
        )
        finding = field(record, "finding", {})
        decision = Decision(key, record["type"], batch, file, entry, old, new, finding, state, record)
        is_delivered = decision.kind == "overlay" and not journal.is_own(record)
        decisions.append(decision._replace(is_delivered=is_delivered))
    return decisions[::-1]


def may_have_new_decisions(journal: Journal, since: Bookmark) -> bool:
    """An edit becomes a decision only when it is settled."""
    return journal.may_have_gained(since, *KINDS, "settled")


def standing(decisions: list[Decision], *kinds: str) -> list[Decision]:
    return [
        each for each in decisions if each.state == "active" and each.kind in kinds and not each.is_delivered
    ]


def pins(decisions: list[Decision]) -> list[Pin]:
    """A pin follows its entry through our own fixes."""
    held: list[Pin] = []
    for each in standing(decisions, "pin", "unpin", "edit", "overlay"):
        same = [
            pin for pin in held if pin.file == each.file and (pin.entry == each.entry or pin.text == each.old)
        ]
        if each.kind == "pin":
            held.append(Pin(each.file, each.entry, each.old))
        elif each.kind == "unpin":
            ids = {pin.entry for pin in same}
            held = [pin for pin in held if pin.entry not in ids]
        elif same and each.new:
            held.append(same[0]._replace(text=each.new))
    return held
