"""The checks on a judge's fix. It may use everyday words, but no new name, number or order."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from difflib import SequenceMatcher
from textwrap import dedent

from curator.corvin.judging.orders import addresses_the_judge, orders_in
from curator.hosts.common.layout import RECORD_DELIMITER
from curator.text.clauses import Word, analyse
from curator.text.credentials import MASK, mask
from curator.text.dates import find_dates
from curator.text.hidden import without_hidden
from curator.text.plain import LINE_MARKER, plain, split_lines
from curator.text.terms import WORD, is_unspaced, terms
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

_NUMBER = re.compile(r"\d+(?:[.:]\d+|,\d{3}(?!\d))*")
_CODE = re.compile(r"`([^`\n]+)`")
_TITLE = re.compile(r"(?m)^#{1,6} .*|\*\*[^*\n]{1,60}\*\*")
_PLAIN_COMPOUND = re.compile(r"(?:[a-z]+|\d+)-[a-z]+")
_MOST_GROWTH, _ROOM_FOR_A_TITLE = 300, 60
_SAME_ORDER = 0.75
_DAY = timedelta(days=1)


class DroppedError(Exception):
    """The finding stays, without its fix. The message says why."""


def checked_fix(fix: str, claim: Claim, sources: str, days: Collection[date], known: Collection[str]) -> str:
    """The entry's new words, without its list marker. `sources` and `days` are those that it may draw on."""
    entry = claim.entry
    fix = fix.strip() if entry.form == "record" else LINE_MARKER.sub("", fix.strip(), count=1)
    _check_shape(fix, claim, known)
    shown = " ".join((*entry.context, *entry.columns, entry.text, sources))
    _check_words(fix, entry.body, shown, claim.written, days)
    if orders_in(plain(fix)) - orders_in(entry.body) or addresses_the_judge(plain(fix)):
        raise DroppedError("it adds an order")
    return fix


def checked_text(
    text: str, claims: Sequence[Claim], sources: str, days: Collection[date], known: Collection[str]
) -> str:
    """Lines that take the place of these entries."""
    lines, entries = split_lines(dedent(text).strip()), [claim.entry for claim in claims]
    text = "\n".join(lines)
    old = "\n".join(
        [*dict.fromkeys(t for e in entries for t in (*e.context, *e.columns)), *(e.text for e in entries)]
    )
    for is_wrong, why in (
        (not plain(text), "it has no text"),
        (_has_hidden(text, old), "it holds hidden text"),
        (mask(text, known) != text or MASK in text, "it touches a credential"),
        (RECORD_DELIMITER in map(str.strip, lines), "it adds records"),
        (len(text) > len(old) + _ROOM_FOR_A_TITLE, "it is longer than what it replaces"),
    ):
        if is_wrong:
            raise DroppedError(why)
    shown = f"{old} {sources}"
    for line in lines:
        _check_words(line, "", shown, claims[-1].written, days)
        if addresses_the_judge(plain(line)) or not _keeps_to_old_orders(plain(line), entries):
            raise DroppedError("it adds an order")
    return text


def title_words(text: str, vocabulary: frozenset[str]) -> str:
    """In a heading or label a capital marks no name, so any word that the judge has read will do there."""
    words = (word for title in _TITLE.findall(text) for word in WORD.findall(title))
    return " ".join(word for word in words if word.isalpha() and vocabulary.issuperset(terms(word)))


def leaving(entries: Iterable[Entry], text: str, today: date) -> list[str]:
    """The names, dates and numbers of these entries that the text lacks."""
    kept = plain(text)
    kept_terms, kept_numbers = frozenset(terms(kept)), _numbers(kept)
    kept_days = {found.day for found in find_dates(kept, today)}
    names, values = [], []
    for entry in entries:
        rest = entry.body
        for found in reversed(find_dates(rest, today)):
            values += [] if found.day in kept_days else [rest[found.start : found.end]]
            rest = f"{rest[: found.start]} {rest[found.end :]}"
        for name in (each for each in _names(rest, entry.text, "") if not _NUMBER.fullmatch(each.text)):
            names += [] if _is_known(name, kept_terms) else [name.text]
            rest = rest.replace(name.text, " ")
        values += [each for each in _NUMBER.findall(rest) if not _numbers(each) <= kept_numbers]
    return list(dict.fromkeys([*names, *values]))


def _keeps_to_old_orders(line: str, entries: Iterable[Entry]) -> bool:
    """That a long block says "never" somewhere must not let it be said of something else."""
    if not (orders := orders_in(line)):
        return True
    words, ordering = {*terms(line)}, (e.body for e in entries if orders <= orders_in(e.body))
    return any(len(words.intersection(terms(old))) >= _SAME_ORDER * len(words) for old in ordering)


def _check_words(fix: str, before: str, shown: str, near: date, days: Collection[date]) -> None:
    words = _without_known_dates(plain(fix), shown, near, days)
    if invented := _numbers(words) - _numbers(shown) - {str(day.year) for day in days}:
        raise DroppedError(f"the number {min(invented)} is not in its sources")
    known_terms = frozenset(terms(shown))
    for name in _names(words, fix, before):
        # A part of an address or a date, such as 10.0.0.4 of 10.0.0.4:80.
        is_part = not any(map(str.isalpha, name.text)) and name.text in shown
        if not is_part and not _is_known(name, known_terms):
            raise DroppedError(f"the name “{name.text}” is not in its sources")


def _check_shape(fix: str, claim: Claim, known: Collection[str]) -> None:
    entry, lines = claim.entry, fix.split("\n")
    opens_section = any(line.startswith("#") or line.strip() == RECORD_DELIMITER for line in lines[1:])
    for is_wrong, why in (
        (_has_hidden(fix, entry.text), "it holds hidden text"),
        (mask(fix, known) != fix or fix.count(MASK) != entry.text.count(MASK), "it touches a credential"),
        (len(lines) > 1 and entry.first == entry.last, "it adds lines"),
        (opens_section and entry.form != "code", "it adds lines"),
        (entry.form == "row" and fix.count("|") != entry.text.count("|"), "it changes the table's columns"),
        (len(fix) > len(entry.text) + _MOST_GROWTH, "it is much longer than the entry"),
        (not plain(fix) or fix == LINE_MARKER.sub("", entry.text.strip(), count=1), "it changes nothing"),
    ):
        if is_wrong:
            raise DroppedError(why)


def _has_hidden(new: str, old: str) -> bool:
    # What `plain` drops, such as a comment, would escape the checks on names and orders.
    hidden = {*WORD.findall(new)} - {*WORD.findall(plain(new)), *WORD.findall(old)}
    return bool(hidden) or not all(
        without_hidden(line) == line and _is_text(line) for line in new.split("\n")
    )


def _is_text(line: str) -> bool:
    return not any(
        (c < " " and c != "\t") or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" for c in line
    )


def _without_known_dates(words: str, shown: str, near: date, days: Collection[date]) -> str:
    """A date may be spelled another way, and "tomorrow" may be written out."""
    allowed = {day + _DAY * step for day in days for step in (-1, 0, 1)}
    allowed |= {found.day for found in find_dates(shown, near)}
    for found in reversed(find_dates(words, near)):
        if found.day in allowed:
            words = f"{words[: found.start]} {words[found.end :]}"
        elif words[found.start : found.end] not in shown:
            raise DroppedError(f"the date {found.day} is not in its sources")
    return words


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "").lstrip("0") or "0" for number in _NUMBER.findall(text)}


def _names(words: str, fix: str, before: str) -> list[Word]:
    """Those shaped like one, those in backticks, and a word that takes a name's place."""
    new, old = analyse(words).words, analyse(before).words
    in_code = {word for code in _CODE.findall(fix) for word in WORD.findall(code)}
    names = [w for w in new if w.text in in_code or (w.is_name and not _is_plain_compound(w))]
    changes = SequenceMatcher(None, [w.key for w in old], [w.key for w in new], autojunk=False).get_opcodes()
    for change, old_start, old_end, start, end in changes:
        if change == "replace" and old_end - old_start == end - start == 1 and old[old_start].is_name:
            names.append(new[start])
    return [name for name in names if not is_unspaced(name.text)]


def _is_plain_compound(word: Word) -> bool:
    """Such as "re-enabled" or "20-person"."""
    return bool(_PLAIN_COMPOUND.fullmatch(word.text))


def _is_known(name: Word, known: frozenset[str]) -> bool:
    """A list such as A/B is new only as a whole. An address or a file's name must be known as it stands."""
    parts = name.text.split("/")
    if " " in name.key:
        return known.issuperset(name.terms[1:])
    return name.key in known or (len(parts) > 1 and all(known.issuperset(terms(part)[:1]) for part in parts))
