"""What a model said, and the checks that it must pass to be kept."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any

from curator.claims.clauses import read
from curator.journal.opinions import VERDICTS, Opinion
from curator.judging.orders import addresses_the_judge
from curator.judging.packets import ENTRY_TAG, LONGEST_ENTRY, Packet, Source
from curator.text.credentials import MASK, mask
from curator.text.cues import cue_kinds
from curator.text.plain import LINE_MARKER, plain, shorten
from curator.text.terms import WORD, is_unspaced, terms

Answer = dict[str, Any]

_OPENING = re.compile(r'\{\s{0,40}"')
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_LONGEST_ANSWER = 20_000
_LONGEST_REASON = 240
_SHORTEST_QUOTE = 8
_MOST_GROWTH = 200


class RefusedError(Exception):
    """The answer changes nothing. The message is one of a few fixed phrases."""


def answers_in(text: str) -> Iterator[Answer | None]:
    """The JSON objects in a text, whatever fences or words surround them. None for one that is broken."""
    text, decoder, at = text.rpartition("</think>")[2], json.JSONDecoder(), 0
    while opening := _OPENING.search(text, at):
        start = opening.start()
        try:
            answer, length = decoder.raw_decode(text[start : start + _LONGEST_ANSWER])
        except (ValueError, RecursionError):
            # Go on from the next line, so that an object quoted inside the broken one is not taken.
            answer, length = None, len(text[start : start + _LONGEST_ANSWER].partition("\n")[0])
        yield answer
        at = start + length


def only_answer(reply: str | None, packet: Packet) -> Answer:
    if reply is None:
        raise RefusedError("cut off")
    answers = list(answers_in(reply))
    if len(answers) != 1 or answers[0] is None or answers[0].get("packet") != packet.id:
        raise RefusedError("malformed")
    return answers[0]


def checked(answer: Answer, packet: Packet, model: str, known: Collection[str]) -> Opinion:
    """Raises RefusedError."""
    verdict, fix, sure = answer.get("verdict"), answer.get("fix"), answer.get("sure", False)
    reason, tag, quote = (answer.get(key) or "" for key in ("reason", "source", "quote"))
    texts = (reason, tag, quote, "" if fix is None else fix)
    if verdict not in VERDICTS or not all(isinstance(text, str) for text in texts):
        raise RefusedError("malformed")
    entry = packet.claim.entry
    reason = shorten(mask(plain(reason.encode("utf-8", "replace").decode()), known), _LONGEST_REASON)
    opinion = Opinion(
        model, str(packet.today), entry.file, entry.id, answer["packet"], verdict, sure is True, reason
    )
    if verdict == "holds":
        return opinion
    source = _quoted(packet, tag.strip("[] "), quote)
    if source is packet.own and verdict != "expired":
        raise RefusedError("cites only the entry")
    if verdict != "expired":
        # Which of the two it is follows from where the quote stands.
        opinion = opinion._replace(verdict="conflict" if source.is_memory else "outdated")
    fix = _checked_fix(fix, packet) if fix else fix
    return opinion._replace(source=source.file, mark=source.mark, quote=mask(plain(quote), known), fix=fix)


def _quoted(packet: Packet, tag: str, quote: str) -> Source:
    words = _folded(quote).strip("… .")
    for source in [packet.own] if tag == ENTRY_TAG else [each for each in packet.sources if each.tag == tag]:
        places = (_folded(source.text), _folded(source.above))
        # "Today" is all there is to quote of an entry that has expired.
        is_enough = source is packet.own or len(words.encode("utf-8", "replace")) >= _SHORTEST_QUOTE
        if terms(words) and (is_enough or words in places) and any(words in place for place in places):
            return source
    raise RefusedError("quote not in its source")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", plain(text)).casefold()


def _checked_fix(fix: str, packet: Packet) -> str | None:
    """None where the fix is no safe edit, though nothing in it is invented."""
    entry, words = packet.claim.entry, plain(fix)
    shown = " ".join(f"{s.text} {s.above} {s.day}" for s in (packet.own, *packet.sources))
    shown_terms = frozenset(terms(shown))
    if not set(_NUMBER.findall(words)) <= set(_NUMBER.findall(shown)):
        raise RefusedError("invented number")
    names = {word.text for word in read(words).words if word.is_name and not is_unspaced(word.text)}
    if not all(shown_terms.issuperset(terms(name)[:1]) for name in names):
        raise RefusedError("invented name")
    gives_order = "rule" in cue_kinds(words) - cue_kinds(entry.body)
    if gives_order or addresses_the_judge(words):
        raise RefusedError("fix gives an order")
    # A name in lower case, or in a script without cases, looks like any other word.
    has_new_word = any(word.key not in shown_terms for word in read(words).words if " " not in word.key)
    # What `plain` drops, such as a comment, would escape the checks above.
    hides_words = not {*WORD.findall(fix)} <= {*WORD.findall(words), *WORD.findall(entry.text)}
    fix = LINE_MARKER.sub("", fix.strip(), count=1)
    is_one_line = entry.first == entry.last and fix.isprintable() and len(entry.text) <= LONGEST_ENTRY
    keeps_shape = entry.form != "row" or fix.count("|") == entry.text.count("|")
    is_edit = words not in ("", entry.body) and len(fix) <= len(entry.text) + _MOST_GROWTH
    is_safe = not (has_new_word or hides_words or MASK in fix + entry.text)
    return fix if is_safe and is_one_line and keeps_shape and is_edit else None
