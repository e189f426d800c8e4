"""Entries that disagree with a newer entry."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cache, partial
from itertools import groupby

from curator.checks._lookalikes import names_subject
from curator.checks._rewording import fix_for
from curator.checks.check import Audit, Check, Example
from curator.checks.finding import ARCHIVE, Finding, cite_claim
from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import read
from curator.claims.corvin import find_contradiction
from curator.claims.subjects import known_terms, telling_terms
from curator.evidence.columns import Columns
from curator.evidence.index import Index
from curator.evidence.passage import Passage
from curator.evidence.record import Watch
from curator.text.terms import terms

_TEMPLATE_ROLES = ("instructions",)
_SECTIONS_OF_A_FORM = 3


class _Entries:
    """The static files as a record. `rivals_of` narrows it to the entries that may overtake one claim."""

    def __init__(self, claims: list[Claim], index: Index) -> None:
        self.rarity, self.is_distinctive = index.rarity, index.is_distinctive
        self._claims, self._passages = claims, [_as_passage(claim) for claim in claims]
        self.columns = Columns.of((p.day.toordinal(), p.terms, p.context_terms) for p in self._passages)
        self._claim, self._newest_first = claims[0], _newest_first(claims)

    def rivals_of(self, claim: Claim) -> "_Entries":
        self._claim = claim
        return self

    def watch(self, watch: Watch) -> None:
        """The results are kept until an entry changes."""

    def cued(self, ids: list[int], kinds: frozenset[str]) -> list[int]:
        return ids

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        # Of two entries from one day, the lower one was appended to correct the upper.
        day_after = self._claim.written + timedelta(days=1)
        is_appended = self._claim.entry.file not in self._newest_first
        rivals = (
            self._passages[key] for key in ids if _may_overtake(self._claims[key], self._claim, is_appended)
        )
        return [
            passage if passage.day >= day_after else passage._replace(day=day_after) for passage in rivals
        ]


def _as_passage(claim: Claim) -> Passage:
    entry = claim.entry
    own, around = frozenset(terms(entry.body)), frozenset(terms(" ".join(entry.context + entry.columns)))
    place = entry.file, entry.first, entry.last, entry.form
    return Passage(*place, entry.body, entry.context, entry.columns, claim.written, True, own, around)


def _newest_first(claims: list[Claim]) -> set[str]:
    """The files that grow at the top, where a lower entry is no correction of an upper one."""
    files = set()
    for file, own in groupby(claims, key=lambda claim: claim.entry.file):
        days = [claim.lineage.first_seen for claim in own]
        half = len(days) // 2
        if half and sorted(days[:half])[half // 2] > sorted(days[-half:])[half // 2]:
            files.add(file)
    return files


def _may_overtake(rival: Claim, claim: Claim, is_appended: bool) -> bool:
    mine, theirs = claim.entry, rival.entry
    if rival.written < claim.written or rival is claim or (rival.dated and rival.dated < claim.written):
        return False
    if rival.written == claim.written:
        is_same_list = mine.context == theirs.context and (mine.form == "row" or theirs.first - mine.end <= 3)
        if mine.file != theirs.file or theirs.first < mine.first or is_same_list or not is_appended:
            return False
    return not (_has_own_subject(claim, rival) and _has_own_subject(rival, claim))


def _has_own_subject(claim: Claim, other: Claim) -> bool:
    """Whether it stands under the name of a thing that the other entry is not about."""
    titles = [
        title for title in claim.entry.context if title not in other.entry.context and names_subject(title)
    ]
    known = known_terms(other)
    return any(not any(word.key in known for word in read(title).words) for title in titles)


def _fill_in_one_form(claim: Claim, rival: Claim, claims: list[Claim]) -> bool:
    """A field that section after section has, such as `Commits:`, speaks of its own section each time."""
    mine = claim.entry
    label = mine.body[: read(mine.body).label_end + 1]
    if len(label) < 2 or not rival.entry.body.startswith(label) or rival.entry.context == mine.context:
        return False
    fields = (each.entry for each in claims if each.entry.body.startswith(label))
    is_named = any(word.is_name for word in read(mine.body).label)
    return (
        not is_named
        and len({each.context for each in fields if each.file == mine.file}) >= _SECTIONS_OF_A_FORM
    )


def _run(audit: Audit) -> Iterator[Finding]:
    claims = [
        claim for claim in audit.claims if claim.role not in _TEMPLATE_ROLES and claim.entry.form != "code"
    ]
    if not claims:
        return
    entries = cache(lambda: _Entries(claims, audit.index))
    by_place = {(claim.entry.file, claim.entry.first): claim for claim in claims}

    def contradiction(claim: Claim) -> Contradiction | None:
        return find_contradiction(claim, entries().rivals_of(claim))

    for at, claim in enumerate(claims):
        found = audit.remembered(
            f"conflict {at}", partial(contradiction, claim), partial(telling_terms, claim)
        )
        if found is None or found.how == "garbled":
            continue
        rival = by_place[found.citation.file, found.citation.lines[0]]
        if _fill_in_one_form(claim, rival, claims):
            continue
        place = f"line {rival.entry.first}"
        if rival.entry.file != claim.entry.file:
            place = f"{rival.entry.file}:{rival.entry.first}"
        confirmed = audit.verdicts[claim].confirmed
        is_upheld = (
            bool(confirmed and confirmed > rival.written) or audit.verdicts[rival].name == "contradicted"
        )
        confidence: Confidence = "low" if is_upheld or found.confidence == "low" else "medium"
        message = found.message.replace("later note", f"later entry ({place})")
        fix = fix_for(claim, found)
        # Updating the value would only turn a conflict into a duplicate.
        if fix and fix.action == "update" and set(terms(fix.text)) <= set(terms(rival.entry.text)):
            fix = ARCHIVE
        yield Finding("conflict", claim.entry, confidence, message, (cite_claim(rival),), fix)


_OLD = "- The nightly export starts at 02:00.\n"

CHECK = Check(
    name="conflict",
    summary="disagrees with another entry",
    explanation=(
        "A correction was written down and the original stayed, so the agent reads both. Entries are "
        "compared with one another in the way that `outdated` compares them with the record, and the older "
        "one is reported. Entries under the headings of different things do not disagree, nor do sibling "
        "services or neighbours in one list. Where the record later bore the older entry out, the "
        "confidence is low."
    ),
    run=_run,
    examples=(
        Example(
            "A correction was appended",
            {
                "2026-03-02": {"MEMORY.md": _OLD},
                "2026-03-09": {"MEMORY.md": f"{_OLD}\n## Jobs\n- The nightly export starts at 03:30.\n"},
            },
            "02:00",
        ),
        Example(
            "One setting of two machines",
            {
                "2026-03-02": {"MEMORY.md": "## Athena\n- Postgres 15\n"},
                "2026-03-09": {"MEMORY.md": "## Athena\n- Postgres 15\n\n## Borealis\n- Postgres 16\n"},
            },
        ),
    ),
)
