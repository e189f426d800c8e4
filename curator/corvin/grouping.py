"""From findings to decisions: a block takes in what it settles, and neighbours with one cause are one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from curator.corvin.finding import Finding, Fix, Part
from curator.workspace.entry import Document

_GROUPED = ("secret", "outdated", "conflict", "expired", "dead-ref", "duplicate", "noise", "decayed")
# That two of these stand together says nothing of their cause.
_BY_EVIDENCE_ONLY = ("outdated", "conflict")


def folded(findings: Iterable[Finding], documents: Mapping[str, Document]) -> list[Finding]:
    """In the order given, each block or group at the place of the first finding that it holds."""
    flat = unfolded(findings)
    sure = [found for found in flat if found.confidence != "low"]
    holders = holders_of(sure)
    absorbed: dict[str, list[Finding]] = defaultdict(list)
    for found in flat:
        if found.id in holders:
            absorbed[holders[found.id].id].append(found)
    items = {f.id: replace(f, absorbed=tuple(absorbed[f.id])) if f.id in absorbed else f for f in flat}
    items |= {key: items[holder.id] for key, holder in holders.items()}
    for members in _neighbours([found for found in sure if found.id not in holders], documents):
        items |= dict.fromkeys((found.id for found in members), _group(members))
    return list({id(item): item for item in (items[found.id] for found in flat)}.values())


def unfolded(findings: Iterable[Finding]) -> list[Finding]:
    """The findings as the checks reported them."""
    every = (each for found in findings for each in (*(found.members or [found]), *found.absorbed))
    return list({f.id: replace(f, absorbed=()) if f.absorbed else f for f in every}.values())


def holders_of(findings: list[Finding]) -> dict[str, Finding]:
    """By finding id, the block among these whose fix takes its lines. Of two blocks, the larger holds."""
    holders: dict[str, Finding] = {}
    for block in sorted((f for f in findings if f.is_block), key=lambda f: -len(_lines(f))):
        if block.id in holders:
            continue
        changed, leaving = _lines(block), _lines(block) - surviving_lines(block)
        for found in findings:
            # A credential is redacted first, or the archive would get it; an addition takes no line.
            # A file that is cut may be too long without the block as well.
            is_free = (
                found.check in ("secret", "missing", "unloaded") or found is block or found.id in holders
            )
            is_met = found.file == block.file and not is_free
            if is_met and _lines(found) & (changed if found.is_block else leaving):
                holders[found.id] = block
    return holders


def surviving_lines(block: Finding) -> set[int]:
    """Those that its fix only moves, or leaves as they are."""
    parts = block.fix.parts if block.fix else ()
    said = {line for part in parts if part.old != part.new for line in part.new.split("\n")}
    old = (pair for part in parts if part.old for pair in enumerate(part.old.split("\n"), part.first))
    return {number for number, line in old if line in said or not line.strip()}


def _lines(finding: Finding) -> set[int]:
    return {number for first, last in finding.spans for number in range(first, last + 1)}


def _neighbours(findings: list[Finding], documents: Mapping[str, Document]) -> Iterator[list[Finding]]:
    alike: dict[object, list[Finding]] = defaultdict(list)
    leaks: dict[object, list[Finding]] = defaultdict(list)
    for found in findings:
        fix = found.fix
        if fix and not fix.parts and fix.action != "move" and found.check in _GROUPED:
            # Safe and unsafe stay apart, so that a bulk accept takes whole groups.
            kind = found.check, fix.action, found.is_safe, found.model
            # Credentials of one kind that lie in the diaries are one leak, however many files it spans.
            if found.check == "secret" and found.file not in documents:
                leaks[found.message, kind].append(found)
            else:
                alike[found.file, kind].append(found)
    yield from (same for same in leaks.values() if len(same) > 1)
    for same in (same for same in alike.values() if len(same) > 1 and same[0].file in documents):
        positions = {entry: at for at, entry in enumerate(documents[same[0].file].entries)}
        groups: list[list[Finding]] = []
        by_cause: dict[object, list[Finding]] = {}
        for found in sorted((f for f in same if f.entry in positions), key=lambda f: f.lines):
            causes = _causes(found, positions[found.entry])
            group = next((by_cause[cause] for cause in causes if cause in by_cause), [])
            groups += [] if group else [group]
            group.append(found)
            by_cause |= dict.fromkeys(causes, group)
        yield from (group for group in groups if len(group) > 1)


def _causes(found: Finding, position: int) -> list[object]:
    """Two findings that share any of these have one cause."""
    cited = next((each for each in found.evidence if each.file != found.file), None)
    notes: list[object] = [(cited.file, cited.session, cited.lines, cited.quote)] if cited else []
    if found.check in _BY_EVIDENCE_ONLY:
        return notes
    return [*notes, position, position + 1, *filter(None, [found.entry.headings])]


def _group(members: list[Finding]) -> Finding:
    first = members[0]
    fixes = [(found.entry, found.fix) for found in members if found.fix]
    parts = tuple(Part(entry.first, entry.last, entry.text, fix.text) for entry, fix in fixes)
    text = "\n".join(filter(None, (part.new for part in parts)))
    return replace(
        first,
        confidence=first.confidence if all(f.confidence == first.confidence for f in members) else "medium",
        message=f"{len(members)} entries of one kind. The first: {first.message}",
        evidence=tuple(dict.fromkeys(cited for found in members for cited in found.evidence)),
        fix=Fix(fixes[0][1].action, text, is_safe=first.is_safe, parts=parts),
        last=max(found.lines[1] for found in members if found.file == first.file),
        variant=" ".join(found.id for found in members),
        members=tuple(members),
    )
