"""Which entries a judge's proposal for a block covers today."""

from collections import Counter
from collections.abc import Iterable, Iterator

from curator.text.plain import plain
from curator.workspace.claims import Claim
from curator.workspace.journal.decisions import Decision, field, standing
from curator.workspace.journal.reorganisations import Member, Reorganisation


def standing_blocks(
    proposals: list[Reorganisation], claims: list[Claim], decisions: list[Decision]
) -> Iterator[tuple[Reorganisation, list[Claim]]]:
    """Of two that share an entry the earlier stands, so that a rejected one is not asked again."""
    edits, taken = standing(decisions, "edit", "overlay"), set[Claim]()
    for at, proposal in enumerate(proposals):
        own = [claim for claim in claims if claim.entry.file == proposal.file]
        block = _covered(proposal, own, [each for each in edits if each.file == proposal.file])
        if block and taken.isdisjoint(block) and not _tidies_again(proposal, proposals[:at]):
            taken.update(block)
            yield proposal, block


def _covered(proposal: Reorganisation, claims: list[Claim], edits: list[Decision]) -> list[Claim]:
    """Nothing once an entry has changed, other than by a fix that the judge could foresee."""
    present = Counter(Member.of(claim.entry).key for claim in claims)
    wanted = Counter(member.key for member in proposal.old)
    if any(present[key] > count for key, count in wanted.items()):
        return []
    foreseen = [(plain(e.old), plain(e.new)) for e in edits if _was_foreseen(e, proposal)]
    keys = set(wanted)
    for member in (each for each in proposal.old if not present[each.key]):
        fixed = {
            (headings, body)
            for old, new in foreseen
            if _is_same(old, member.body)
            for headings, body in present
            if headings == member.headings and _is_same(new, body)
        }
        keys |= fixed
        if not fixed and not _was_taken_out(member, foreseen):
            return []
    return [claim for claim in claims if Member.of(claim.entry).key in keys]


def _was_foreseen(edit: Decision, proposal: Reorganisation) -> bool:
    """The block's text must not override the owner's own wording, or what newer notes have shown."""
    is_as_proposed = edit.new == edit.finding.get("proposed") and edit.finding.get("check") != "manual"
    return is_as_proposed and field(edit.finding, "latest", "") <= proposal.day


def _was_taken_out(member: Member, edits: Iterable[tuple[str, str]]) -> bool:
    """By itself, with its parent, or in a block."""
    said = [letters(body) for body in (member.body, *member.parents)]
    return any(body in letters(old) and body not in letters(new) for old, new in edits for body in said)


def _is_same(text: str, body: str) -> bool:
    return letters(text) == letters(body)


def letters(text: str) -> str:
    """A table row's body lacks its outer bars."""
    return "".join(filter(str.isalnum, text))


def _tidies_again(proposal: Reorganisation, earlier: list[Reorganisation]) -> bool:
    """What one proposal has written or moved, the next leaves alone unless it has a fault."""
    results = "\n".join(
        letters(" ".join(m.body for m in each.old) if each.way == "move" else plain(each.text))
        for each in earlier
        if each.file == proposal.file
    )
    return not proposal.fault and all(letters(member.body) in results for member in proposal.old)
