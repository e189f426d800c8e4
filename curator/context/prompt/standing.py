"""Which entries are standing ones: rules, preferences, and who the agent and its people are."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from curator.text.cues import cue_kinds
from curator.workspace.claims import Claim

_STANDING_KINDS = ("rule", "preference")
_STANDING_TITLES = frozenset(["rule", "preference"])
_LONGEST_TITLE, _LONGEST_LABEL = 80, 24


class Standing(NamedTuple):
    why: str
    is_plain: bool
    """The entry or its title says so outright. The others stand by the company that they keep."""


def standing_of(claims: list[Claim]) -> dict[Claim, Standing]:
    """Of one file's claims, in order. A rule is often spread over lines that do not each sound like one."""
    return dict(_standing(claims))


def share_of_rules(claims: list[Claim]) -> dict[Claim, float]:
    """Among the entries of each one's section."""
    sections: dict[tuple[str, ...], list[Claim]] = defaultdict(list)
    for claim in claims:
        sections[claim.entry.headings[:2]].append(claim)
    shares = {key: sum(c.kind in _STANDING_KINDS for c in each) / len(each) for key, each in sections.items()}
    return {claim: shares[claim.entry.headings[:2]] for claim in claims}


def _standing(claims: list[Claim]) -> Iterator[tuple[Claim, Standing]]:
    first_section = next((claim.entry.first for claim in claims if len(claim.entry.headings) > 1), 0)
    profiles = {claim.entry.headings for claim in claims if _is_personal(claim)}
    rule_ends = 0
    for claim in claims:
        entry = claim.entry
        # The outermost of several headings is the file's title, which says nothing of one entry.
        titles = entry.context[1:] if first_section else entry.context
        around = frozenset().union(*(cue_kinds(title) for title in titles if len(title) < _LONGEST_TITLE))
        is_lasting = claim.kind in ("fact", *_STANDING_KINDS) and entry.form != "code"
        if is_lasting and (
            claim.role in ("user", "identity") or "preference" in around or _is_personal(claim)
        ):
            yield claim, Standing("says who someone is", True)
        elif claim.kind in _STANDING_KINDS:
            is_plain = bool((claim.cues | around) & {"rule", "preference"})
            rule_ends = max(rule_ends, entry.end)
            yield claim, Standing(f"a standing {claim.kind}", is_plain)
        elif is_lasting and (entry.first <= rule_ends or around & _STANDING_TITLES):
            yield claim, Standing("part of a standing rule", False)
        elif is_lasting and entry.headings in profiles and titles:
            yield claim, Standing("part of a profile", False)
        elif is_lasting and entry.first < first_section:
            yield claim, Standing("opens the file", False)


def _is_personal(claim: Claim) -> bool:
    """It is a field such as `Name:` or `Time zone:`."""
    label, colon, _ = claim.entry.body.replace("：", ":").partition(":")
    return bool(colon) and len(label) <= _LONGEST_LABEL and "preference" in cue_kinds(label)
