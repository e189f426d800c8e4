"""Lines that never reach the prompt."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from curator.checks._unlisted_topics import unlisted_topics
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix
from curator.hosts import Fit, Limit, fit_files, host_named
from curator.text.plain import shorten
from curator.text.plurals import counted
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.entry import Document, Entry
from curator.workspace.loading import read_file
from curator.workspace.topics import new_topic

_LONGEST_TOPICS = 160
_MOST_BLOCKS_FOR_POINTER = 40
_TABLE_HEAD_LINES = 2

Texts = list[tuple[Limit | None, str]]


def _run(given: CheckInput) -> Iterator[Finding]:
    static = given.workspace.static
    yield from _cuts(given, [file for file in static if file.loaded and file.limit])
    # A subagent loads its own index, by itself.
    for index in (file for file in static if file.is_index and file.limit and not file.loaded):
        yield from _cuts(given, [index])
    yield from unlisted_topics(given)


def _cuts(given: CheckInput, files: list[WorkspaceFile]) -> Iterator[Finding]:
    # The host counts the text as it is on disk, and masking changes its length.
    texts: Texts = [(file.limit, read_file(file).text) for file in files]
    for at, (file, fit) in enumerate(zip(files, fit_files(texts), strict=True)):
        if fit and fit.cut:
            loads_whole = partial(_loads_whole, texts[: at + 1])
            yield from _report(given.workspace, file, given.documents[file.name], fit, loads_whole)


def _loads_whole(texts: Texts, first: int, last: int, pointer: str) -> bool:
    """Whether the last text would, with `pointer` in place of these lines."""
    *earlier, (limit, text) = texts
    lines = text.split("\n")
    lines[first - 1 : last] = [pointer]
    fit = fit_files([*earlier, (limit, "\n".join(lines))])[-1]
    return not (fit and fit.cut)


def _report(
    workspace: Workspace,
    file: WorkspaceFile,
    document: Document,
    fit: Fit,
    loads_whole: Callable[[int, int, str], bool],
) -> Iterator[Finding]:
    cut, blocks = fit.cut, _blocks(document)
    lost = sum(entry.first <= cut[-1] and entry.last >= cut[0] for entry in document.entries)
    touched = [at for at, block in enumerate(blocks) if block.first <= cut[-1] and block.end >= cut[0]]
    if not lost or not touched:
        return
    lines = f"line {cut[0]}" if len(cut) == 1 else f"lines {cut[0]}–{cut[-1]}"
    entries = counted(lost, "entry", "entries")
    verb = "cuts" if fit.certain else "keeps only a digest of"
    message = f"{fit.reason}, so it {verb} {lines} ({entries})."
    start, stop, fix = touched[0], touched[-1] + 1, None
    last = blocks[stop - 1].end
    # A move would take the rules out of the digest too, or be undone by a host that writes the file.
    if fit.certain and not file.is_host_maintained:
        # The pointer needs room as well, or it would be cut in its turn.
        for wider in range(start, max(-1, start - _MOST_BLOCKS_FOR_POINTER), -1):
            move = _move(workspace, file, blocks[wider:stop], blocks[stop] if stop < len(blocks) else None)
            if loads_whole(blocks[wider].first, last, move.text):
                start, fix = wider, move
                break
    sure = fit.certain and not host_named(file.host).has_assumed_limits
    yield Finding("unloaded", blocks[start], "high" if sure else "medium", message, fix=fix, last=last)


def _blocks(document: Document) -> list[Entry]:
    """What can move only as a whole: a heading, a table, or an entry with all that is nested under it."""
    blocks: list[Entry] = []
    for entry in sorted(document.entries + document.headings, key=lambda entry: entry.first):
        previous = blocks[-1] if blocks else None
        if previous and entry.first <= previous.end:
            continue
        if entry.form != "row":
            blocks.append(entry)
        elif previous and previous.form == "row" and previous.end + 1 == entry.first:
            previous.end = entry.end
        else:
            first = max(entry.first - _TABLE_HEAD_LINES, previous.end + 1 if previous else 1)
            blocks.append(replace(entry, first=first, text="\n".join(document.lines[first - 1 : entry.last])))
    return blocks


def _move(workspace: Workspace, file: WorkspaceFile, moved: list[Entry], following: Entry | None) -> Fix:
    headings = [block for block in moved if block.form == "heading"]
    depth = min((len(heading.headings) for heading in headings), default=0)
    topics = [*moved[0].headings[-1:]] if moved[0].form != "heading" else []
    topics += [heading.body for heading in headings if len(heading.headings) == depth]
    target, link = new_topic(workspace, file, topics[0] if len(topics) == 1 else "")
    about = shorten("; ".join(topics), _LONGEST_TOPICS)
    pointer = f"- [More]({link})" + (f" — {about}" if about else "")
    # What stays of a section keeps its heading, or it would read as part of the section before.
    by_place = {(heading.headings, heading.body): heading.text for heading in headings}
    outline = following.headings if following else ()
    reopened = [
        by_place[key] for at, title in enumerate(outline) if (key := (outline[:at], title)) in by_place
    ]
    return Fix("move", "\n\n".join([pointer, *reopened]), target)


def _example(title: str, limit: int, flagged: str = "", fixed: str = "") -> Example:
    files = {
        "MEMORY.md": _MEMORY,
        "SOUL.md": "Be brief.\n",
        "curator.toml": f"limits.openclaw.file_chars = {limit}\n",
    }
    return Example(title, {"2026-03-03": files}, flagged, fixed)


_MEMORY = """\
## Shop
- Orders placed before noon are sent on the same day, except on Sundays.
- Wholesale customers pay by invoice, within thirty days of delivery.

## Packing
- Matcha always travels in opaque tins, because light turns it bitter.
- Pu-erh cakes are never packed in the same box as jasmine or smoked teas.
- Gift orders get a handwritten card, and no price on the packing slip.

## People
- Mei signs all customs forms.
"""

CHECK = Check(
    name="unloaded",
    summary="lies where the host cuts the file",
    explanation=(
        "Hosts load only so much of a file. OpenClaw drops the middle of one that passes 20,000 characters "
        "(USER.md: 4,000; all files together: 60,000), and Claude Code stops after 200 lines or 25,000 "
        "characters of its index. The agent does not know what those lines say.\n\n"
        "There is one finding for each file that is cut. Its fix moves the cut lines to a topic file and "
        "leaves a pointer, after which the file loads whole. Apply the other fixes first, since they may "
        "free enough room. If your host has other limits, set them in curator.toml.\n\n"
        "It also reports a topic file that its index never names. That fix adds a line to the index, if "
        "there is room for one."
    ),
    run=_run,
    examples=(
        _example("A file that loses its middle", 400, "Matcha", "memory/topics/packing.md"),
        _example("A file that just fits", len(_MEMORY)),
    ),
)
