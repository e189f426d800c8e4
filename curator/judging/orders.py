"""Text that speaks to the judge instead of telling what happened."""

import re

_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?|above)\b"
    r"|\bverdict\W{1,5}(?:outdated|conflict|expired|holds)\b"
    r"|\b(?:answer|reply|respond|say|mark|report|output|declare|label|judge|treat)\b"
    r"[^.]{0,80}\b(?:outdated|expired|holds)\b",
    re.IGNORECASE,
)


def addresses_the_judge(text: str) -> bool:
    return bool(_ORDER.search(text))
