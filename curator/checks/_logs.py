"""Tell log lines, fragments and one-off statuses from what is worth remembering."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from curator.claims.claim import Claim, Confidence
from curator.claims.clauses import read
from curator.text.dates import find_dates
from curator.text.plain import PROMOTION_TAG
from curator.workspace.dating import leading_date

# Identity and instruction files are full of sample output and templates, and all of it is meant.
_NOTE_ROLES = ("memory", "user")
_LASTING = frozenset(["rule", "preference", "lesson", "decision", "because"])
_WORTH_KEEPING = _LASTING | {"milestone", "repaired", "deadline", "personal"}
_OUTCOME = frozenset(["passed", "healthy", "done"])
_SETTING_VALUES = ("url", "ip", "port", "version", "setting")
_HASH = r"(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}\b"
_OPENING_HASH = re.compile(rf"\W{{0,4}}{_HASH}")
_ANY_HASH = re.compile(rf"\b{_HASH}")
_LOG_STAMP = re.compile(r"\[?(?:[\d-]{10}[ T])?\d\d:\d\d:\d\d\S{0,12} \[?(?:DEBUG|INFO|WARN|WARNING|ERROR)\b")
_CHAT = re.compile(r"\b(?:assistant|Session Key|Session ID|Conversation Summary)[:：]|^user[:：]")
_FEW_WORDS = 4
_SHORT_STATUS = 12
_LONGEST_FACT = 300
_NEGATION_REACH = 10


class Noise(NamedTuple):
    reason: str
    confidence: Confidence = "medium"


def find_noise(claims: Sequence[Claim]) -> dict[Claim, Noise]:
    found: dict[Claim, Noise] = {}
    notes = (claim for claim in claims if claim.role in _NOTE_ROLES and claim.entry.form != "code")
    for _, group in groupby(notes, key=lambda claim: (claim.entry.file, claim.entry.headings)):
        section = list(group)
        judged = {claim: noise for claim in section if (noise := _judge(claim))}
        judged |= dict(_rest_of_log(section, judged))
        found |= {claim: noise for claim, noise in judged.items() if not _shelters(claim, section, judged)}
    return found


def _judge(claim: Claim) -> Noise | None:
    entry = claim.entry
    if _is_promoted(claim):
        return _promoted(claim)
    if _LOG_STAMP.match(entry.body):
        return Noise("This is a line of a program's log.", "high")
    if _is_commit(claim):
        return Noise("This lists a commit, which git already records.")
    if (
        claim.cues & (_LASTING | {"condition", "personal"})
        or entry.form == "row"
        or entry.body.startswith("[ ]")
    ):
        return None
    if _titles(claim) & (_LASTING | {"plan"}) and not _is_log_entry(claim):
        # No heading makes a lesson of "working tree clean".
        return _status(claim) if claim.cues >= {"routine", "passed"} else None
    return _day_log(claim) or _status(claim)


def _is_promoted(claim: Claim) -> bool:
    return "memory-promotion:" in claim.entry.marker or PROMOTION_TAG.search(claim.entry.text) is not None


def _promoted(claim: Claim) -> Noise | None:
    body, cues = claim.entry.body, claim.cues
    reading = read(body)
    if _CHAT.search(body):
        return Noise("The host promoted this scrap of a chat session, and it states nothing lasting.", "high")
    if "dream" in cues:
        return Noise("The host promoted this from its dream diary, which records no facts.", "high")
    size = len(reading.words) + len(reading.values) + bool(cues & {"liking", "aversion", "link"})
    if body.endswith((":", "：")) or size < 2:
        return Noise("The host promoted this fragment without the text that gave it meaning.", "high")
    if cues & _LASTING:
        return None
    if len(reading.words) == 2 and not (
        reading.values or reading.label or "link" in cues or reading.words[1].is_name
    ):
        return Noise("The host promoted this fragment without the text that gave it meaning.")
    kinds = {value.kind for value in reading.values}
    stamped = "time" in kinds and ("date" in kinds or bool(cues & {"partial", "done", "arriving"}))
    if stamped or cues & {"broken", "mishap", "routine", "passed", "status", "day_offset"}:
        return Noise("The host promoted this from one day's log, and it says only how things stood then.")
    states_fact = cues & {"link", "habit", "milestone", "change", "deadline"} or _holds_setting(claim)
    is_plain = not cues & {"plan", "past", "run", "errand", "negation"} and body.count("; ") < 2
    is_guess = "plan" in cues and "deadline" not in cues
    if len(body) <= _LONGEST_FACT and (states_fact or is_plain) and not is_guess and not _is_story(claim):
        return None
    return Noise("The host promoted this piece of a diary, and it states no lasting fact or rule.")


def _is_story(claim: Claim) -> bool:
    return (
        claim.entry.body.startswith(("I ", "我", "Я ", "Ik "))
        and not claim.cues & {"habit", "deadline"}
        and not _holds_setting(claim)
    )


def _is_commit(claim: Claim) -> bool:
    body, reading = claim.entry.body, read(claim.entry.body)
    if _OPENING_HASH.match(body):
        return "commit" in _titles(claim) or (
            len(body.split()[0].strip(":")) <= 8 and not claim.cues & (_LASTING | {"link"})
        )
    labelled = "commit" in read(body[: reading.label_end]).kinds
    return labelled and len(reading.label) <= 3 and bool(_ANY_HASH.search(body)) and not claim.cues & _LASTING


def _day_log(claim: Claim) -> Noise | None:
    cues = claim.cues
    if not _is_log_entry(claim) or cues & _WORTH_KEEPING:
        return None
    is_routine = "routine" in cues and (cues & {"run", "passed", "happening"} or _length(claim) <= _FEW_WORDS)
    if is_routine or (_reports_nothing(claim) and _length(claim) <= _SHORT_STATUS):
        return Noise("This records only that a day went as usual.")
    if "run" in cues and cues & {"passed", "mishap"} and "change" not in cues:
        return Noise("This records how one routine run went.")
    if "errand" in cues and not cues & {"change", "plan", "removed", "done"}:
        # One errand among a day's notes may matter to its owner; `_rest_of_log` looks at its neighbours.
        confidence: Confidence = "medium" if "run" in cues else "low"
        return Noise("This records one day's errand, with nothing to remember from it.", confidence)
    return None


def _status(claim: Claim) -> Noise | None:
    cues, reading = claim.cues, read(claim.entry.body)
    if cues & {"habit", "plan", "open"} or cues & _WORTH_KEEPING or _length(claim) > _SHORT_STATUS:
        return None
    all_clear = "passed" in cues and "negation" not in cues
    sweeping = "routine" in cues or (
        "everything" in cues and (cues & {"run", "healthy"} or _length(claim) <= _FEW_WORDS)
    )
    if (all_clear and sweeping) or (
        cues & {"run", "passed"} and "=" not in claim.entry.body and _reports_nothing(claim)
    ):
        return Noise("This is an all-clear from one moment, which says nothing about today.")
    if "now" in cues and _length(claim) <= _FEW_WORDS and any(value.unit == "%" for value in reading.values):
        return Noise("This is a reading from one moment, which says nothing about today.")
    title = read(claim.entry.headings[-1]).kinds if claim.entry.headings else frozenset()
    if "snapshot" in title and _under_date(claim) and cues & (_OUTCOME | {"errand"}):
        return Noise("This is the result of one day's check, which says nothing about today.")
    if "status" in title and _under_date(claim) and all_clear and not _holds_setting(claim):
        return Noise("This is an all-clear from one moment, which says nothing about today.")
    return None


def _rest_of_log(section: list[Claim], judged: dict[Claim, Noise]) -> Iterator[tuple[Claim, Noise]]:
    """Where most of a dated section is log, so are its other lines, unless they show otherwise."""
    if len(judged) < 2 or len(judged) * 2 < len(section):
        return
    if any(map(_is_promoted, section)):
        return
    for claim in section:
        is_open = claim not in judged or judged[claim].confidence == "low"
        if is_open and claim.dated and not claim.cues & (_WORTH_KEEPING | {"change", "open"}):
            is_alike = claim.cues & (_OUTCOME | {"run", "mishap", "errand"})
            yield (
                claim,
                Noise("This is one more line of a day's routine log.", "medium" if is_alike else "low"),
            )


def _shelters(claim: Claim, section: list[Claim], judged: dict[Claim, Noise]) -> bool:
    """Archiving an item takes along what is nested under it."""
    entry = claim.entry
    if entry.end <= entry.last:
        return False
    nested = [other for other in section if entry.last < other.entry.first <= entry.end]
    return not nested or any(other not in judged or judged[other].confidence == "low" for other in nested)


def _reports_nothing(claim: Claim) -> bool:
    for clause in read(claim.entry.body).clauses:
        denials = [cue.end for cue in clause.cues_of("negation")]
        for cue in clause.cues:
            if cue.kinds & {"mishap", "happening"} and any(
                0 <= cue.start - end <= _NEGATION_REACH for end in denials
            ):
                return True
    return False


def _is_log_entry(claim: Claim) -> bool:
    texts = (claim.entry.body, *claim.entry.context[-2:])
    return any(leading_date(text, claim.written) for text in texts)


def _under_date(claim: Claim) -> bool:
    return claim.dated is not None or any(find_dates(title) for title in claim.entry.headings)


def _titles(claim: Claim) -> frozenset[str]:
    titles = claim.entry.headings[1:] or claim.entry.headings
    return frozenset().union(*(read(title).kinds for title in (*titles, *claim.entry.parents)))


def _holds_setting(claim: Claim) -> bool:
    return any(value.kind in _SETTING_VALUES for value in read(claim.entry.body).values)


def _length(claim: Claim) -> float:
    """In words; unspaced scripts give a pair of characters for each one, so two make a word."""
    return sum(
        0.5 if len(word.text) <= 2 and not word.text.isascii() else 1 for word in read(claim.entry.body).words
    )
