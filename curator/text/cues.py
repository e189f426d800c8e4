"""Cue words: phrases that signal a change, a plan, a denial and so on. They are data, one file a language."""

import marshal
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.errors import CuratorError
from curator.text.terms import UNSPACED, ScriptPattern

# Identifiers are single tokens, so that `delete-old.sh` signals nothing.
_TOKEN = ScriptPattern(rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:[-./'][^\W{UNSPACED}]+)*|\[[ x]\]|[-=]>|\S")
_SHORTEST_PREFIX = 4


class Cue(NamedTuple):
    kinds: frozenset[str]
    start: int
    end: int


class _Vocabulary(NamedTuple):
    phrases: dict[tuple[str, ...], frozenset[str]]
    longest: dict[str, dict[str, int]]
    """By a phrase's first token, and then by its second."""
    prefixes: dict[str, list[tuple[str, frozenset[str]]]]
    tables: dict[str, dict[str, int]]


def find_cues(text: str) -> list[Cue]:
    """Left to right; where phrases overlap, the longest wins."""
    phrases, longest, prefixes, _ = _vocabulary()
    lowered = text.lower()
    lowered = lowered if len(lowered) == len(text) else text
    tokens = (*_TOKEN.findall(lowered), "")
    found, resume, end = [], 0, 0
    for at, token in enumerate(tokens):
        # Only white space stands between tokens.
        start = lowered.find(token, end)
        end = start + len(token)
        if at < resume:
            continue
        kinds, stop = None, end
        if token in longest:
            length = min(longest[token].get(tokens[at + 1], 1), len(tokens) - at - 1)
            while length and not (kinds := phrases.get(tokens[at : at + length])):
                length -= 1
            resume = at + length
            if length > 1:
                for following in tokens[at + 1 : resume]:
                    stop = lowered.find(following, stop) + len(following)
        if not kinds and token[:_SHORTEST_PREFIX] in prefixes and token.isalpha():
            kinds = next(
                (own for stem, own in prefixes[token[:_SHORTEST_PREFIX]] if token.startswith(stem)), None
            )
        if kinds:
            found.append(Cue(kinds, start, stop))
    return found


def cue_kinds(text: str) -> frozenset[str]:
    return frozenset().union(*(cue.kinds for cue in find_cues(text)))


def cue_table(name: str) -> dict[str, int]:
    """Words that stand for a number, such as months. Each is also a cue of the table's name."""
    return _vocabulary().tables[name]


def cue_words(kind: str) -> dict[str, list[str]]:
    """One kind's phrases, by the name of their language's file."""
    found = defaultdict[str, list[str]](list)
    for path in language_files():
        found[path.stem] += _read_language(path).get(kind, ())
    return found


def language_files() -> list[Path]:
    folders = (Path(__file__).with_name("languages"), system.config_home() / "languages")
    return [path for folder in folders for path in sorted(folder.glob("*.toml"))]


@cache
def _vocabulary() -> _Vocabulary:
    """Parsing the language files would take a third of a hook's time, so the result is cached."""
    stamp = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in language_files()]
    saved = system.cache_home() / "cues-3.marshal"
    with suppress(OSError, EOFError, TypeError, ValueError):
        checksum, _, data = saved.read_bytes().partition(b"\n")
        # Given garbage, marshal may ask for gigabytes.
        saved_stamp, *parts = marshal.loads(data if int(checksum) == zlib.crc32(data) else b"")
        if saved_stamp == stamp:
            return _Vocabulary(*parts)
    vocabulary = _parse_vocabulary()
    storable = vocabulary._replace(prefixes=dict(vocabulary.prefixes), tables=dict(vocabulary.tables))
    data = marshal.dumps([stamp, *storable])
    system.save_in_cache(saved, b"%d\n%b" % (zlib.crc32(data), data))
    return vocabulary


def _parse_vocabulary() -> _Vocabulary:
    kinds_of: dict[str, set[str]] = defaultdict(set)
    tables: dict[str, dict[str, int]] = defaultdict(dict)
    for path in language_files():
        for kind, phrases in _read_language(path).items():
            if isinstance(phrases, dict):
                tables[kind] |= phrases
            for phrase in phrases:
                kinds_of[phrase.lower()].add(kind)
    vocabulary = _Vocabulary({}, {}, defaultdict(list), tables)
    for phrase, kinds in sorted(kinds_of.items(), key=lambda item: -len(item[0])):
        if phrase.endswith("*") and len(phrase) > _SHORTEST_PREFIX:
            vocabulary.prefixes[phrase[:_SHORTEST_PREFIX]].append((phrase[:-1], frozenset(kinds)))
        elif tokens := tuple(_TOKEN.findall(phrase)):
            vocabulary.phrases[tokens] = frozenset(kinds)
            lengths = vocabulary.longest.setdefault(tokens[0], {})
            for second in tokens[1:2]:
                lengths[second] = max(len(tokens), lengths.get(second, 0))
    return vocabulary


def _read_language(path: Path) -> dict[str, list[str] | dict[str, int]]:
    import tomllib

    try:
        language = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CuratorError(f"{path}: {error}") from error
    for kind, phrases in language.items():
        if isinstance(phrases, str):
            language[kind] = [" ".join(phrase.split()) for phrase in phrases.split(",") if phrase.strip()]
        elif not isinstance(phrases, dict) or not all(isinstance(n, int) for n in phrases.values()):
            raise CuratorError(f"{path}: `{kind}` must be phrases in one string, or a table of numbers")
    # Users' files may call the stopwords `glue`.
    if "glue" in language:
        language["stopwords"] = [*language.get("stopwords", ()), *language.pop("glue")]
    return language
