"""A rough guess at a text's language, from its script and its commonest words."""

import re
from functools import cache

from curator.text.cues import cue_words
from curator.text.terms import WORD

# Japanese comes before Chinese, whose characters it shares.
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u3400-\u9fff]", "ru": "[а-яё]"}
_LEAST_SHARE = 0.15


def language_of(text: str, usual: str = "") -> str:
    """A code such as `zh`. Where the words do not tell, `usual` if it is in Latin script, or else `other`."""
    lowered = text.lower()
    letters = sum(map(str.isalpha, lowered))
    for name, script in _SCRIPTS.items():
        if len(re.findall(script, lowered)) > _LEAST_SHARE * letters:
            return name
    words = WORD.findall(lowered)
    votes = {name: sum(word in stopwords for word in words) for name, stopwords in _stopwords().items()}
    leader = max(votes, key=votes.__getitem__)
    # One short word is often a chance match, as `de` is in a German address.
    if usual in votes and votes[leader] < votes[usual] + 2:
        return usual
    return leader if votes[leader] else "other"


@cache
def _stopwords() -> dict[str, frozenset[str]]:
    return {name: frozenset(words) for name, words in cue_words("stopwords").items() if name not in _SCRIPTS}
