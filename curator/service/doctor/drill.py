"""Exercise the search: ask it about entries whose sources are known, and count what comes back."""

from collections import Counter, defaultdict
from datetime import date
from math import sqrt
from random import Random
from typing import TypedDict

from rapidfuzz.fuzz import partial_ratio

from curator.checks.scan.scanner import with_index
from curator.corvin.report import Report
from curator.retrieval.index import Index
from curator.retrieval.passage import LONGEST_QUOTE
from curator.retrieval.search import search_terms
from curator.service.doctor.drill_questions import Question, Questions
from curator.text.language import language_of
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.journal import Journal

SAMPLE = 100
TOP = 5
FEWEST_TRUSTED = 30
_MOST_TRIED = 1000
# In a smaller record, a tenth or more of all passages are among the results of any search.
FEWEST_PASSAGES = 10 * TOP
_Z_95 = 1.96
_COPY_LIKENESS = 90


class Rate(TypedDict):
    found: int
    asked: int
    low: float
    high: float
    too_small: bool


class Drill(TypedDict):
    """Plain JSON, with none of the owner's text."""

    day: str
    top: int
    passages: int
    tried: int
    """The entries that were sampled. Only those with a known source are asked about."""
    all: Rate
    reworded: Rate
    identifiers: Rate
    languages: dict[str, Rate]
    verdicts: dict[str, int]


class Tally(TypedDict):
    day: str
    all: Rate
    verdicts: dict[str, int]


def run_drill(report: Report) -> Drill:
    """The same on the same day for the same workspace. It writes only in the cache."""
    return with_index(report.workspace, report.as_of, lambda index: drill_on(index, report))


def drill_on(index: Index, report: Report) -> Drill:
    static = {file.name for file in report.workspace.static}
    entries = [each for each in report.entries if each.claim.entry.file in static]
    claims = sorted({each.claim.entry.body: each.claim for each in entries}.values(), key=_id)
    random, questions = Random(str(report.as_of)), Questions(index)
    random.shuffle(claims)
    bodies = (claim.entry.body for claim in claims[:_MOST_TRIED])
    usual = language_of(" ".join(body for body in bodies if body.isascii()))
    outcomes: dict[str, list[bool]] = defaultdict(list)
    languages: dict[str, list[bool]] = defaultdict(list)
    tried = 0
    for claim in claims[:_MOST_TRIED]:
        if len(outcomes["all"]) == SAMPLE:
            break
        tried += 1
        if question := questions.in_words(claim, random):
            outcomes["all"].append(is_found := _is_answered(index, question))
            languages[language_of(claim.entry.body, usual)].append(is_found)
            if not _is_copy(claim, question):
                outcomes["reworded"].append(is_found)
        if question := questions.by_identifier(claim, random):
            outcomes["identifiers"].append(_is_answered(index, question))

    def rate(results: list[bool]) -> Rate:
        return rate_of(sum(results), len(results), index.size)

    return Drill(
        day=str(report.as_of),
        top=TOP,
        passages=index.size,
        tried=tried,
        all=rate(outcomes["all"]),
        reworded=rate(outcomes["reworded"]),
        identifiers=rate(outcomes["identifiers"]),
        languages={name: rate(results) for name, results in sorted(languages.items())},
        verdicts=dict(sorted(Counter(each.verdict.name for each in entries).items())),
    )


def rate_of(found: int, asked: int, passages: int) -> Rate:
    """With Wilson's 95% interval."""
    squared = _Z_95**2
    centre = (found + squared / 2) / (asked + squared)
    spread = _Z_95 * sqrt(found * (asked - found) / max(1, asked) + squared / 4) / (asked + squared)
    return Rate(
        found=found,
        asked=asked,
        low=round(max(0.0, centre - spread), 3),
        high=round(min(1.0, centre + spread), 3),
        too_small=asked < FEWEST_TRUSTED or passages < FEWEST_PASSAGES,
    )


def record_drill(journal: Journal, drill: Drill) -> None:
    journal.append("drill", **drill)


def past_drills(journal: Journal) -> list[Tally]:
    """Each day's last, oldest first. They ask about the same entries, so their counts must not be added."""
    by_day = {}
    for record in journal.records("drill"):
        try:
            day, verdicts = str(date.fromisoformat(record["day"])), dict(record["verdicts"])
            found, asked, passages = record["all"]["found"], record["all"]["asked"], record["passages"]
        except (KeyError, TypeError, ValueError):
            continue
        counts = (found, asked, passages, *verdicts.values())
        if all(type(count) is int and 0 <= count < 2**32 for count in counts) and found <= asked:
            by_day[day] = Tally(day=day, all=rate_of(found, asked, passages), verdicts=verdicts)
    return [by_day[day] for day in sorted(by_day)]


def _id(claim: Claim) -> str:
    return claim.entry.id


def _is_answered(index: Index, question: Question) -> bool:
    """By text, since the same words in another place serve the agent as well."""
    wanted = {source.text for source in question.sources}
    return any(hit.passage.text in wanted for hit in search_terms(index, terms(question.query), TOP))


def _is_copy(claim: Claim, question: Question) -> bool:
    body = claim.entry.body[:LONGEST_QUOTE]
    return any(partial_ratio(body, source.text, score_cutoff=_COPY_LIKENESS) for source in question.sources)
