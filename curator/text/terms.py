"""Text as search terms: stems, identifiers whole and in parts, and bigrams of unspaced scripts."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

import Stemmer

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
# The first bytes of those characters in UTF-8, and of some others.
_MAYBE_UNSPACED = re.compile(rb"[\xe3-\xed]|\xef[\xa4-\xab]")


class ScriptPattern:
    """A pattern with `UNSPACED` in it.

    Those ranges are slow to compile, so a text without them gets one character in their place.
    """

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _short(self) -> re.Pattern[str]:
        return re.compile(self._source.replace(UNSPACED, UNSPACED[0]))

    @cached_property
    def _full(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def _for(self, text: str) -> re.Pattern[str]:
        is_spaced = text.isascii() or not _MAYBE_UNSPACED.search(text.encode("utf-8", "surrogatepass"))
        return self._short if is_spaced else self._full

    def findall(self, text: str) -> list[str]:
        return self._for(text).findall(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._for(text).finditer(text)


_LETTER = rf"[^\W_{UNSPACED}]"
WORD = ScriptPattern(rf"[{UNSPACED}]+|{_LETTER}+(?:(?:[-_./']|(?<=\d)[:,](?=\d)){_LETTER}+)*")
_UNSPACED_RANGES = tuple(zip(UNSPACED[::3], UNSPACED[2::3], strict=True))
_NUMBER = re.compile(r"[vV]?(\d[\d.,:]*)")
_SEPARATOR = re.compile(r"[-_./:,]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONGEST_TERM = 80
_EDGES = ".,:;!?()[]\"'"
_WITHOUT_BREAKS = str.maketrans("", "", " ()")
_MOST_RUNS = 1 << 17


class _RunTerms(dict[str, str]):
    """The terms of what stands between two spaces, joined. Most of it has been seen before."""

    def __missing__(self, run: str) -> str:
        if len(self) >= _MOST_RUNS:
            self.clear()
        # Punctuation at the edges is no part of any word.
        if (core := run.strip(_EDGES)) != run:
            found = self[core]
        elif run.isascii() and run.isalnum():
            found = " ".join(word_terms(run))
        else:
            found = " ".join(chain.from_iterable(map(word_terms, WORD.findall(run))))
        self[run] = found
        return found


_terms_of_run = _RunTerms().__getitem__


def terms(text: str) -> list[str]:
    """Every term of the text, in order, with repeats. A term holds no white space."""
    return spaced_terms(text).split()


def spaced_terms(text: str) -> str:
    """The same, with one space or more between them."""
    return " ".join(map(_terms_of_run, text.split()))


def is_unspaced(word: str) -> bool:
    """Chinese, Japanese and Korean are matched by pairs of characters: spaces do not end their words."""
    return word >= UNSPACED[0] and any(low <= word[0] <= high for low, high in _UNSPACED_RANGES)


@lru_cache(maxsize=1 << 17)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms of one match of `WORD`. For an identifier, the whole comes first and then its parts."""
    if word.isascii():
        if word.isalnum() and word[1:].islower():
            return (_stemmer("english").stemWord(word[:_LONGEST_TERM].lower()),)
    elif is_unspaced(word):
        return tuple(word[i : i + 2] for i in range(max(1, len(word) - 1)))
    else:
        # ⑴ becomes (1), and the index would take a term with a bracket or a space for a phrase.
        word = unicodedata.normalize("NFKC", word).translate(_WITHOUT_BREAKS)
    word = word[:_LONGEST_TERM].removesuffix("'s")
    if number := _NUMBER.fullmatch(word):
        return (number[1].replace(",", ""),)
    if "/" in word and len(segments := [segment for segment in word.split("/") if segment]) > 1:
        return (word.casefold(), *chain.from_iterable(map(word_terms, segments)))
    if not _SEPARATOR.search(word):
        humps = _CAMEL_HUMP.split(word)
        # Stemmed whole as well, so that GitHub, Github and github are one term.
        return (_stem(word), *map(_stem, humps)) if len(humps) > 1 else (_stem(word),)
    name, _, extension = word.rpartition(".")
    if name and extension.isalpha():
        return (word.casefold(), *word_terms(name), extension.casefold())
    parts = chain.from_iterable(word_terms(part) for part in _SEPARATOR.split(word) if part)
    return (word.casefold().replace("_", "-"), *parts)


def _stem(word: str) -> str:
    word = word.casefold()
    return str(_stemmer("russian" if "а" <= word[:1] <= "ё" else "english").stemWord(word))


@lru_cache
def _stemmer(language: str) -> "Stemmer.Stemmer":
    return Stemmer.Stemmer(language, 0)
