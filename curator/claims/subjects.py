"""What a claim is about, and the clauses of the record that are about the same."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.speakers import may_overtake, with_a_say
from curator.evidence.naming import passages_naming
from curator.evidence.passage import Citation, Passage
from curator.evidence.record import Record, Watch
from curator.text.cues import cue_terms
from curator.text.terms import terms

_NAME_WEIGHT = 2.0
_ATTRIBUTE_WEIGHT = _SEAM_WEIGHT = 0.3
_IN_CONTEXT, _IN_PASSAGE = 0.85, 0.7
LONGEST_TITLE = 90
_VAGUE = frozenset(
    ["attribute", "kind", "general", "status", "habit", "snapshot", "lesson", "decision", "rule"]
)
_NOT_YET = frozenset(["plan", "open"])


class Statement(NamedTuple):
    """One clause of a passage."""

    passage: Passage
    reading: Reading
    clause: Clause

    @property
    def order(self) -> tuple[date, str, int, int]:
        return *self.passage.order, self.clause.start

    @property
    def terms(self) -> frozenset[str]:
        """Of the clause, and of the label that it stands under."""
        text, start = self.reading.text, self.clause.start
        own = span_terms(text, start, self.clause.end)
        return own | span_terms(text, 0, self.reading.label_end) if start and self.reading.label_end else own

    def cite(self) -> Citation:
        return self.passage.cite(self.clause.start)

    def asserts(self, at: int) -> bool:
        """Whether it reports what stands at this offset as so. A list of next steps does not."""
        is_stated = self.clause.asserts(at) or self._is_resolution()
        if not is_stated or self.passage.form == "code" or self._is_undone(at):
            return False
        above = kinds_above(self.passage.context)
        lead = self.reading.clauses[0].cues
        is_labelled_plan = any(
            cue.end <= max(3, self.reading.label_end) and cue.kinds & _NOT_YET for cue in lead
        )
        return "finished" in self.clause.kinds or not (
            is_labelled_plan or (above & _NOT_YET and "done" not in above)
        )

    def _is_resolution(self) -> bool:
        """ "Will meet on Sundays from now on" is settled, though it is in the future."""
        clause = self.clause
        if clause.kinds >= {"henceforth", "request"}:
            # "Could you send it on Fridays from now on?" only looks like a question.
            return clause.kinds.isdisjoint({"plan", "negation"})
        if not clause.kinds >= {"henceforth", "future"} or clause.is_question:
            return False
        return all("future" in cue.kinds or not cue.kinds & {"plan", "negation"} for cue in clause.cues)

    def _is_undone(self, at: int) -> bool:
        """ "…, then rolled it back" names nothing, so it takes back what came before it."""
        for clause in self.reading.clauses:
            for cue in clause.cues_of("revert"):
                start, end = self.reading.phrase(clause, cue.start)
                is_bare = not any(start <= each.start < end for each in clause.words)
                is_bare = is_bare and not any(start <= each.start < end for each in clause.values)
                if start > at and is_bare:
                    return True
        return False

    @property
    def reverts(self) -> bool:
        """Whether it reports a return to how things were, without giving a value."""
        cues = self.clause.cues_of("revert")
        return bool(cues) and not self.clause.values and self.asserts(cues[0].start)


@dataclass(slots=True)
class Subject:
    words: list[Word]
    weights: list[float]

    @classmethod
    def of(cls, words: Iterable[Word], record: Record) -> "Subject":
        unique = list({word.key: word for word in words}.values())
        weights = [weight_of(word, record) for word in unique]
        # A pair of characters that is rarer than both pairs that it overlaps is the seam between two words.
        seams = [
            at
            for at in range(1, len(unique) - 1)
            if unique[at + 1].start - unique[at - 1].start == 2
            and weights[at] > max(weights[at - 1], weights[at + 1])
        ]
        for at in seams:
            weights[at] *= _SEAM_WEIGHT
        return cls(unique, weights)

    def share_in(self, known: frozenset[str]) -> float:
        """An empty subject is in everything."""
        pairs = zip(self.words, self.weights, strict=True)
        found = sum(
            [w for word, w in pairs if word.key in known or ("/" in word.key and presence(word, known))]
        )
        return found / sum(self.weights) if self.words else 1.0

    def share_of(self, statement: Statement) -> float:
        """How much of the subject the clause names, with help from its label, headings and neighbours."""
        passage, reading, clause = statement
        own, found = statement.terms, 0.0
        for word, weight in zip(self.words, self.weights, strict=True):
            credit = presence(word, own)
            if credit < 1:
                if _has_sibling(word, (*clause.words, *reading.label)):
                    return 0.0
                around = _IN_CONTEXT * presence(word, passage.context_terms)
                credit = max(credit, around, _IN_PASSAGE * presence(word, passage.terms))
            found += weight * credit
        return found / sum(self.weights)

    def statements(
        self,
        record: Record,
        least: float,
        cued: frozenset[str] = frozenset(),
        since: date = date.min,
        only: Callable[[Passage], bool] | None = None,
        in_text: bool = False,
    ) -> Iterator[tuple[Statement, float]]:
        """Each clause that names at least this share of the subject, latest first.

        Reading is the slow part, so the caller can rule out what is older than `since`, clauses with
        no cue of the kinds in `cued`, passages that fail `only`, and with `in_text` those that
        name the subject only in their headings.
        """
        for passage in sorted(
            with_a_say(self._candidates(record, least, cued, since, in_text)),
            key=lambda each: each.order,
            reverse=True,
        ):
            if only and not only(passage):
                continue
            reading = read(passage.text)
            for clause in (each for each in reversed(reading.clauses) if not cued or each.kinds & cued):
                statement = Statement(passage, reading, clause)
                if may_overtake(passage, clause) and (share := self.share_of(statement)) >= least:
                    yield statement, share

    def _candidates(
        self, record: Record, least: float, cued: frozenset[str], since: date, in_text: bool
    ) -> list[Passage]:
        weights: dict[str, float] = {}
        for word, weight in zip(self.words, self.weights, strict=True):
            spelling = _index_terms(word)
            for term in spelling:
                weights[term] = weights.get(term, 0) + weight / len(spelling)
        in_context = 0 if in_text and len(weights) == 1 else _IN_CONTEXT
        needs = tuple(weights) if in_text and in_context else ()
        wanted = Watch(weights, least * sum(self.weights), in_context, needs)
        keys = passages_naming(record, wanted, cue_terms(cued), since)
        return record.passages(record.cued(keys, cued) if cued else keys)


def weight_of(word: Word, record: Record) -> float:
    factor = _ATTRIBUTE_WEIGHT if is_vague(word) else _NAME_WEIGHT if word.is_name else 1.0
    return factor * max(0.1, min(map(record.rarity, _spellings(word)[-1])) if " " not in word.key else 1.0)


def is_vague(word: Word) -> bool:
    return not word.kinds.isdisjoint(_VAGUE)


def presence(word: Word, known: frozenset[str]) -> float:
    if "/" not in word.key:
        return float(word.key in known)
    return float(any(known.issuperset(spelling) for spelling in _spellings(word)))


@lru_cache(maxsize=1 << 14)
def span_terms(text: str, start: int, end: int) -> frozenset[str]:
    numbered = (word.key for word in read(text).words if " " in word.key and start <= word.start < end)
    return frozenset(terms(text[start:end])).union(numbered)


@lru_cache(maxsize=64)
def known_terms(claim: Claim) -> frozenset[str]:
    """Of the entry, its headings, its parents and its columns."""
    parts = (claim.entry.body, *claim.entry.context, *claim.entry.columns)
    return frozenset().union(*(span_terms(part, 0, len(part)) for part in parts))


def telling_terms(claim: Claim) -> set[str]:
    """Those whose rarity bears on a check of the claim."""
    body = read(claim.entry.body)
    above = [word for title in claim.entry.context for word in read(title).words if not is_vague(word)]
    words = body.words + body.bridges + above
    return {term for word in words for term in word.terms}.union(value_terms(body)) or set(terms(body.text))


def value_terms(reading: Reading) -> list[str]:
    """Without its dates: a note is dated by its file, and seldom repeats the day in its text."""
    return terms(" ".join(value.text for value in reading.values if value.kind != "date"))


def kinds_above(context: tuple[str, ...]) -> frozenset[str]:
    return read(context[-1]).kinds if context else frozenset()


def with_heading(words: list[Word], claim: Claim) -> list[Word]:
    """Words such as "Version" name nothing, and take their subject from above. Empty where that fails."""
    telling = [word for word in words if not is_vague(word)]
    is_field = len(words) == 1 and claim.entry.form != "row" and words == read(claim.entry.body).label
    if telling and not (is_field and not telling[0].is_name and len(claim.entry.context) > 1):
        return words
    for title in reversed(claim.entry.context):
        above = read(title[:LONGEST_TITLE])
        if named := [word for word in above.label or above.words if not is_vague(word)]:
            return words + named
    return telling


def is_other_variant(statement: Statement, known: frozenset[str]) -> bool:
    """Whether it speaks of staging, a fork or the like, and the claim does not."""
    words = (*statement.clause.words, *statement.reading.label)
    return any("variant" in word.kinds and word.key not in known for word in words)


def is_numbered_sibling(entry: Reading, statement: Statement) -> bool:
    """ "Shelf 2 holds cups" says nothing of shelf 1; "Postgres 16 runs the shop" does of Postgres 15."""
    sides = [(clause.words, clause.values) for clause in (entry.clauses[0], statement.clause)]
    if "change" in statement.clause.kinds or not all(
        words and values and values[0].kind == "number" and 0 <= values[0].start - words[0].end <= 2
        for words, values in sides
    ):
        return False
    heads = [(words[0].key, values[0].key) for words, values in sides]
    mine, theirs = ({w.key for w in words[1:]} | {v.key for v in values[1:]} for words, values in sides)
    return heads[0][0] == heads[1][0] and heads[0] != heads[1] and bool(mine - theirs and theirs - mine)


def _spellings(word: Word) -> tuple[tuple[str, ...], ...]:
    """The sets of terms that each name the word. A path also goes by its last part."""
    if "/" in word.key and len(word.terms) > 1:
        return (tuple(terms(word.text.rpartition("/")[2])[:1]), (word.key,))
    return ((word.key,),)


def _index_terms(word: Word) -> tuple[str, ...]:
    return word.terms[1:] if " " in word.key else _spellings(word)[0]


def _has_sibling(word: Word, others: Iterable[Word]) -> bool:
    """billing-web beside billing-api, or Phase 3 beside Phase 2."""
    parts = set(word.terms[1:])
    return len(parts) > 1 and any(
        len(other.terms) > 2 and other.terms[1] == word.terms[1] and not parts <= set(other.terms)
        for other in others
    )
