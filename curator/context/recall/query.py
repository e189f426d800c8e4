"""A user's message as the words that it asks about."""

import re
from typing import NamedTuple

from curator.retrieval.reader import IndexReader
from curator.text.cues import find_cues
from curator.text.terms import WORD, is_unspaced, terms, word_terms

_FILLER = frozenset(["stopwords", "chat", "past"])
_NAME_SHAPE = re.compile(r"[-_./\d]|.[A-Z]")
_LONGEST_MESSAGE = 2000
_MOST_ASKED = 48
# A pair of characters is about half a word, and a pair that the record lacks mostly spans two words.
_PAIR, _UNSEEN_PAIR = 0.55, 0.2
_UNSEEN_WORD = 0.6
_BY_PARTS = 0.7


class Asked(NamedTuple):
    terms: tuple[str, ...]
    """A passage must hold them all."""
    weight: float
    group: int
    """Words that make up one name share a group."""
    is_name: bool
    is_known: bool


class Question(NamedTuple):
    asked: list[Asked]
    looks_back: bool
    """It says "again", "last time" or the like."""
    terms: frozenset[str]


def read_question(message: str, index: IndexReader) -> Question:
    text = message[:_LONGEST_MESSAGE]
    cues, characters = find_cues(text), list(text)
    for cue in (cue for cue in cues if cue.kinds & _FILLER):
        characters[cue.start : cue.end] = " " * (cue.end - cue.start)
    asked: dict[tuple[str, ...], Asked] = {}
    # Among Chinese characters, a word in Latin letters is a name.
    is_unspaced_text = sum(map(is_unspaced, text[:200])) * 4 > len(text[:200])
    group, edge, follows_title = 0, 0, False
    for path in (match for match in WORD.finditer(text) if "/" in match[0]):
        # A path that the record does not hold whole is read as its parts.
        if not _is_known(word_terms(path[0])[0], index):
            characters[path.start() : path.end()] = path[0].replace("/", " ")
    for match in WORD.finditer("".join(characters)):
        word, found = match[0], word_terms(match[0])
        opens_sentence = text[: match.start()].rstrip()[-1:] in ("", ".", "!", "?")
        is_title = word[0].isupper()
        group += not (is_title and follows_title and text[edge : match.start()] == " ")
        edge, follows_title = match.end(), is_title
        if is_unspaced(word):
            pairs = (_pair(pair, group, index) for pair in found if len(pair) > 1)
            asked |= {each.terms: each for each in pairs}
        elif found and len(word) > 1:
            is_name = bool(_NAME_SHAPE.search(word)) or (is_title and not opens_sentence) or is_unspaced_text
            each = _word(found, group, is_name, index)
            asked.setdefault(each.terms, each)
    telling = sorted(asked.values(), key=lambda each: -each.weight)[:_MOST_ASKED]
    # "Before I start" looks ahead; "seen this before?" looks back.
    leads_on = (cue for cue in cues if "plan" in cue.kinds and text[cue.end : cue.end + 1] == " ")
    return Question(
        telling, any("past" in cue.kinds for cue in set(cues) - set(leads_on)), frozenset(terms(text))
    )


def _is_known(term: str, index: IndexReader) -> bool:
    return bool(index.postings(term) or index.postings(term, "context"))


def _pair(pair: str, group: int, index: IndexReader) -> Asked:
    is_known = _is_known(pair, index)
    return Asked((pair,), _PAIR * index.idf(pair) if is_known else _UNSEEN_PAIR, group, False, is_known)


def _word(found: tuple[str, ...], group: int, is_name: bool, index: IndexReader) -> Asked:
    whole, parts = found[0], found[1:]
    if _is_known(whole, index):
        return Asked((whole,), index.idf(whole), group, is_name, True)
    if parts and frozenset.intersection(*map(index.postings, parts)):
        return Asked(parts, _BY_PARTS * max(map(index.idf, parts)), group, is_name, True)
    return Asked((whole,), 1.0 if is_name else _UNSEEN_WORD, group, is_name, False)
