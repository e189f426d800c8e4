"""Each file as the agent gets it, from its text and what is known of its entries. Standard library only."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from curator.context.prompt.blocks import FAULTY, Block, Mark, split_blocks
from curator.context.prompt.fitting import Page, corrected, fit_page, title_of
from curator.context.prompt.plan import Addition, Audience, Served, ServedFile
from curator.hosts import Limit, fit_files
from curator.text.credentials import mask
from curator.text.hidden import without_hidden
from curator.text.plain import plain, shorten
from curator.text.remarks import is_remark, without_remarks
from curator.workspace import WorkspaceFile
from curator.workspace.journal.overlays import Overlay, is_waiting, overlaid

_LONGEST_QUOTE = 200


class Knowledge(NamedTuple):
    marks: Mapping[str, list[Mark]]
    """By the file's name."""
    overlays: list[Overlay]
    credentials: Collection[str]


class View(NamedTuple):
    file: WorkspaceFile
    content: str
    changed: bool
    size: int
    """In the units of the file's limit."""
    room: int | None
    blocks: list[Block]
    kept: set[int]
    lines: list[int]
    """Where each block stands in the file, from 1; 0 for one that only an overlay holds."""
    overlays: list[Overlay]


def cleaned(masked: str, credentials: Collection[str]) -> str:
    """Without hidden text, and without the remarks of a view that was written back."""
    visible = without_hidden(masked)
    # An invisible character may have kept a credential from being known.
    text = masked if visible == masked else mask(visible, credentials)
    return "\n".join(without_remarks(line) for line in text.split("\n") if not is_remark(line))


def is_for_groups(file: WorkspaceFile) -> bool:
    """Only how the agent behaves: nothing that it knows of its owner, under whichever role it is loaded."""
    is_about_owner = "user.md" in (file.path.name.lower(), file.name.rpartition("/")[2].lower())
    return file.role in ("identity", "instructions") and not file.private and not is_about_owner


def views_of(texts: Mapping[WorkspaceFile, str], knowledge: Knowledge, audience: Audience) -> list[View]:
    """`texts` is unmasked and in load order. A group gets no private file, and nothing from the record."""
    if audience != "private":
        marks = {
            name: [mark._replace(correction="") for mark in each] for name, each in knowledge.marks.items()
        }
        knowledge = knowledge._replace(marks=marks, overlays=[])
    views: list[View] = []
    spent: dict[int, int] = {}
    for file, text in texts.items():
        if audience == "private" or is_for_groups(file):
            total = file.limit.total if file.limit else None
            views.append(_view(file, text, knowledge, spent.get(total or 0, 0)))
            if total:
                spent[total] = spent.get(total, 0) + views[-1].size
    return views


def served_from(texts: Mapping[WorkspaceFile, str], knowledge: Knowledge, audience: Audience) -> Served:
    views = {view.file: view for view in views_of(texts, knowledge, audience)}
    fits = fit_files((file.limit, text) for file, text in texts.items())
    served = Served([], [], [], "behind")
    for (file, text), fit in zip(texts.items(), fits, strict=True):
        view = views.get(file)
        content, changed = (view.content, view.changed) if view else ("", bool(text))
        served.files.append(ServedFile(file.name, file.path, file.host, content, changed))
        if view:
            cut = fit.cut if fit else range(0)
            # Its first host loads the lines that another cuts.
            unseen = range(0) if file.limited_by else cut
            served.corrections.extend(_corrections(view, unseen, knowledge.credentials))
            served.past_cut.extend(_past_cut(view, cut))
    return served


def _view(file: WorkspaceFile, text: str, knowledge: Knowledge, spent: int) -> View:
    masked, records = mask(text, knowledge.credentials), file.syntax == "records"
    overlays = [
        each
        for each in knowledge.overlays
        if each.file == file.name and each.action != "redact" and is_waiting(each, text)
    ]
    shown = cleaned(overlaid(masked, overlays), knowledge.credentials)
    lines = shown.split("\n")
    blocks = split_blocks(lines, knowledge.marks.get(file.name, []), records=records)
    measure = partial(file.limit.fit, spent=spent) if file.limit else None
    content, kept = fit_page(Page(file.name, lines, blocks, records, shown != text), measure)
    size, room = (file.limit or Limit(0)).size(content), measure(content).room if measure else None
    places = _places(blocks, lines, without_remarks(without_hidden(masked)).split("\n"))
    return View(file, content, content != text, size, room, blocks, kept, places, overlays)


def _places(blocks: list[Block], lines: list[str], on_disk: list[str]) -> list[int]:
    if lines == on_disk:
        return [block.first + 1 for block in blocks]
    numbers: dict[str, list[int]] = {}
    for number in range(len(on_disk), 0, -1):
        numbers.setdefault(on_disk[number - 1], []).append(number)
    return [(numbers.get(lines[block.first]) or [0]).pop() for block in blocks]


def _corrections(view: View, cut: range, credentials: Collection[str]) -> Iterator[Addition]:
    def quoted(text: str) -> str:
        return f"“{shorten(plain(cleaned(text, credentials)), _LONGEST_QUOTE)}”"

    for overlay in view.overlays:
        old, new = quoted(overlay.old), " ".join(cleaned(overlay.new, credentials).split())
        change = f"replaced {old} with: {new}" if overlay.new else f"withdrew {old}"
        yield Addition(view.file.name, 0, f"The owner {change if overlay.old else f'added: {new}'}")
    for block, line in zip(view.blocks, view.lines, strict=True):
        if block.mark.correction and line not in cut:
            yield Addition(view.file.name, line, f"{quoted(block.mark.text)} {block.mark.correction}")


def _past_cut(view: View, cut: range) -> Iterator[Addition]:
    placed = zip(view.blocks, view.lines, strict=True)
    lost = [
        (block, line)
        for block, line in placed
        if line and line < cut.stop and line + block.stop - block.first > cut.start
        if cut and not block.is_frame and block.mark.tier < FAULTY
    ]
    for block, line in sorted(lost, key=lambda each: (each[0].mark.tier, each[0].mark.weight)):
        parents = (view.blocks[at].mark.text for at in block.needs)
        leads = [plain(text.partition("\n")[0]) for text in parents if not text.startswith("#")]
        context = " › ".join(shorten(part, _LONGEST_QUOTE) for part in (title_of(block), *leads) if part)
        yield Addition(
            view.file.name, line, corrected(block).strip() + (f" (under {context})" if context else "")
        )
