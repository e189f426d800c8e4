"""Recognise something that was tried and did not work. Hooks import this."""

from curator.context.recall.matching import Match
from curator.retrieval.passage import Passage
from curator.text.cues import cue_kinds

_LONGEST_READ = 700


def failure_in(match: Match) -> Passage | None:
    """What says that the attempt at the centre came to nothing, unless something then says that it worked."""
    at = match.passages.index(match.centre)
    kinds = {passage: cue_kinds(passage.text[:_LONGEST_READ]) for passage in match.passages[max(0, at - 1) :]}
    is_attempt = any("plan" in kinds[passage] for passage in match.passages[max(0, at - 1) : at + 1])
    failure = None
    for passage in match.passages[at:]:
        if "futile" in kinds[passage] or (is_attempt and passage.form == "error"):
            failure = failure or passage
        elif "done" in kinds[passage]:
            return None
    return failure
