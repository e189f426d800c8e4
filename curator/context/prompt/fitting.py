"""Choose the blocks of one file that fit its budget, and write the view. Standard library only."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from curator.context.prompt.blocks import FAULTY, NEW, PINNED, Block, front_matter_length
from curator.hosts import Fit
from curator.hosts.common.layout import RECORD_DELIMITER
from curator.text.plain import plain, shorten
from curator.text.plurals import counted
from curator.text.remarks import LEFT_OUT, remark

Measure = Callable[[str], Fit]

_INDEX_SHARE, _LONGEST_INDEX, _LONGEST_TITLE = 0.04, 500, 32
_NEWEST_SHARE = 0.25
_MOST_GAPS_FILLED = 12


class Page(NamedTuple):
    name: str
    lines: list[str]
    """Masked, with overlays applied and without hidden text."""
    blocks: list[Block]
    records: bool
    is_altered: bool
    """The lines are not those of the file."""


def fit_page(page: Page, measure: Measure | None) -> tuple[str, set[int]]:
    """The view, and the numbers of the blocks in it. It is empty where not even a brief notice would fit."""
    kept = set(range(len(page.blocks)))
    whole = _whole(page)
    if measure is None or _holds(measure(whole)):
        return whole, kept
    room = measure(whole).room

    def view(chosen: list[int]) -> str:
        return _partial(page, _with_needs(page, chosen), room)

    if not _holds(measure(view([]))):
        brief = remark(f"a view of {page.name}. {LEFT_OUT}: all. Read the file") + "\n"
        return brief if _holds(measure(brief)) else "", set()
    chosen: list[int] = []
    waiting = _by_claim(page, room)
    for _ in range(_MOST_GAPS_FILLED):
        low, high = 0, len(waiting)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (
                (middle, high) if _holds(measure(view(chosen + waiting[:middle]))) else (low, middle - 1)
            )
        chosen += waiting[:low]
        # One long entry must not keep out the short ones behind it, unless those are faulty.
        spare = room - measure(view(chosen)).size
        marks = ((at, page.blocks[at].mark) for at in waiting[low + 1 :])
        waiting = [at for at, mark in marks if mark.tier < FAULTY and len(mark.text) < spare]
    return view(chosen), _with_needs(page, chosen)


def title_of(block: Block) -> str:
    return plain(block.section)


def corrected(block: Block) -> str:
    text, correction = block.mark.text, block.mark.correction
    # Anything after a closing fence would keep the code block open.
    joint = "\n" if text.rstrip().endswith(("```", "~~~")) else " "
    return f"{text}{joint}{correction}" if correction else text


def _holds(fit: Fit) -> bool:
    return fit.size <= fit.room and not fit.cut


def _by_claim(page: Page, room: int) -> list[int]:
    """Strongest first. The last lines to be written come even before the rules, within a share."""
    newest, spare = set(), room * _NEWEST_SHARE
    for at, block in reversed(list(enumerate(page.blocks))):
        if block.mark.tier == NEW and not block.is_frame and len(block.mark.text) < spare:
            newest.add(at)
            spare -= len(block.mark.text) + 1

    def claim(at: int) -> tuple[int, float]:
        mark = page.blocks[at].mark
        return (PINNED, 1.0) if at in newest else (mark.tier, mark.weight)

    wanted = (at for at, block in enumerate(page.blocks) if not block.is_frame or block.mark.tier == PINNED)
    return sorted(wanted, key=claim)


def _with_needs(page: Page, chosen: list[int]) -> set[int]:
    return {*chosen, *(need for at in chosen for need in page.blocks[at].needs)}


def _whole(page: Page) -> str:
    lines = list(page.lines)
    for block in reversed(page.blocks):
        if block.mark.correction:
            lines[block.first : block.stop] = [corrected(block)]
    return _with_notice(page, lines, "") if page.is_altered or lines != page.lines else "\n".join(lines)


def _partial(page: Page, kept: set[int], room: int) -> str:
    lines: list[str] = []
    end, is_parted = 0, False
    for at, block in enumerate(page.blocks):
        gap, end = page.lines[end : block.start], block.stop
        if at not in kept:
            is_parted = is_parted or bool(gap)
            continue
        if page.records:
            gap = [RECORD_DELIMITER]
        elif is_parted and (not gap or gap[0].strip()):
            gap = ["", *gap]
        lines += [
            *(gap if lines else ()),
            *page.lines[block.start : block.first],
            *corrected(block).split("\n"),
        ]
        is_parted = False
    left_out = [block for at, block in enumerate(page.blocks) if at not in kept and not block.is_frame]
    return _with_notice(page, [*lines, ""], _index(left_out, room))


def _with_notice(page: Page, lines: list[str], index: str) -> str:
    notice = remark(f"a view of {page.name}, not the file. Read the file before you edit it.{index}")
    at = 0 if page.records else front_matter_length(lines)
    joint = [RECORD_DELIMITER] if page.records else [""] if "".join(lines[at : at + 1]).strip() else []
    return "\n".join([*lines[:at], notice, *joint, *lines[at:]])


def _index(left_out: list[Block], room: int) -> str:
    if not left_out:
        return ""
    spare, listed = min(_LONGEST_INDEX, max(_LONGEST_TITLE + 8, room * _INDEX_SHARE)), []
    # What is sound is what the agent may want to look up.
    sections = Counter(block.section for block in left_out if block.section)
    sound = Counter(block.section for block in left_out if block.mark.tier < FAULTY)
    for section in sorted(sections, key=lambda section: (-sound[section], -sections[section])):
        item = f"{shorten(plain(section), _LONGEST_TITLE)} ({sections[section]})"
        if (spare := spare - len(item) - 2) < 0:
            listed.append("…")
            break
        listed.append(item)
    count = counted(len(left_out), "entry", "entries")
    return f" {LEFT_OUT}, and still in the file: {count}" + (f", under {'; '.join(listed)}" if listed else "")
