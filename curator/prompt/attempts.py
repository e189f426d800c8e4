"""Recognise something that was tried and did not work. Hooks import this."""

from curator.evidence.passage import Passage
from curator.prompt.matching import Match
from curator.text.cues import Cue, find_cues

_LONGEST_READ = 700
_ADJOINING = 9


def failure_in(match: Match) -> Passage | None:
    """What says that the attempt at the centre came to nothing, unless something then says that it worked."""
    at = match.passages.index(match.centre)
    cues = {passage: find_cues(passage.text[:_LONGEST_READ]) for passage in match.passages[max(0, at - 1) :]}
    is_attempt = any(_has(cues[passage], "attempt") for passage in match.passages[max(0, at - 1) : at + 1])
    failure = None
    for passage in match.passages[at:]:
        went_wrong = passage.form == "error" or _says_it_went_wrong(cues[passage], passage == match.centre)
        if _says_no_use(cues[passage]) or (is_attempt and went_wrong):
            failure = failure or passage
        elif _has(cues[passage], "repaired"):
            return None
    return failure


def _has(cues: list[Cue], kind: str) -> bool:
    return any(kind in cue.kinds for cue in cues)


def _says_no_use(cues: list[Cue]) -> bool:
    """ "Did not help", "no luck"."""
    denials = [cue.end for cue in cues if "negation" in cue.kinds]
    is_denied = (
        0 <= cue.start - end <= _ADJOINING for cue in cues if "avail" in cue.kinds for end in denials
    )
    return any(is_denied) or _has(cues, "futile")


def _says_it_went_wrong(cues: list[Cue], is_the_attempt: bool) -> bool:
    """In "tried X against the timeout", the timeout is the problem, and not the outcome."""
    turn = (
        min((cue.start for cue in cues if "contrast" in cue.kinds), default=_LONGEST_READ)
        if is_the_attempt
        else 0
    )
    return any(cue.start >= turn and cue.kinds & {"mishap", "broken", "revert"} for cue in cues)
