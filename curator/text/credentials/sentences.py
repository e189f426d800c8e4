"""Credentials that stand some words away from their label, such as the old and the new one of a change."""

import re
from collections.abc import Iterator

from curator.text.credentials.extent import UNSPACED, VALUE, judge_value, read_password
from curator.text.credentials.shapes import pattern_of
from curator.text.credentials.values import (
    MASK,
    Credential,
    could_be_chosen,
    judge_password,
    looks_like_password,
)
from curator.text.credentials.words import ARROW, PUBLIC_FIELD

_REACH = 200
_LOOK_BACK = 60
_STOP = r"[\n。]|\\n|\. (?!now|new|old|it )"
_CHANGE = (
    r"chang|rotat|reset|updat|replac|switch|renew|regenerat|swap|\b(?:set|new|old|now|was)\b|änder|cambi|alter"
    rf"|troc|mud[oae]|modifi|wijzig|zmien|мен[иеяё]|改|换|変更|{ARROW}"
)
_CUE = (
    r"(?:(?<![\w-])(?:from|to|into|with|by|now|is|was|new|old|previously|formerly|currently"
    r"|later|then|earlier|before|instead of|replaces|von|auf|zu"
    r"|neu|alt|jetzt|de|a|à|en|por|para|da|van|naar|z|na|с|на)(?: one| value)?(?:[:=] ?| )"
    rf"|(?:{ARROW}|[从由为成到]|から)[了：]? ?)"
)
_NEXT = rf"""[*`"'”» ]{{0,4}}+(?:{ARROW} ?|(?<=~~ ))"""
_NAMED_FIELD = r"""((?:[ _-][^\W_]{1,20}+){1,3})(?:[*`"'\]]{0,2} ?(?::\*{0,2} |[:=!]?=>? ?)| (?=["']))"""
_PLAIN_CHANGE = (
    r"(?: (?:was )?(?:changed|rotated|updated))? from [`\"']?([a-z]{6,}+)[`\"']? to [`\"']?([a-z]{6,}+)"
    r"(?! \w|[\w-])"
)
_MAY_BE_CHOSEN = r"""[\d!@#$%^&*?"'“«]"""
_MAY_BE_TOKEN = r"[^\n\d]{0,200}+(?:(?<![a-z])\d++(?![a-z])[^\n\d]{0,200}+){0,20}+\d"
_PARTING = rf"""\s`"'()\[*|=:,>{UNSPACED}"""
_WORD = rf"[^{_PARTING}](?<![^{_PARTING}].)(?=[^\s\d]{{0,40}}+\d)"
_SHORTEST = {"password": 6, "PIN": 4}


def successors(text: str, at: int, kind: str, before: str, *, expects_phrase: bool) -> Iterator[Credential]:
    """The values in `OLD → NEW → NEWER`, where `at` is the end of OLD."""
    for _ in range(8):
        arrow = pattern_of(_NEXT).match(text, at)
        if not arrow or not (value := pattern_of(VALUE).match(text, arrow.end())):
            return
        if kind == "password":
            found = read_password(value, "field", expects_phrase=expects_phrase)
        else:
            found = judge_value(value, kind, before, "field")
        if found:
            yield found
        at = found.end if found else value.end()


def in_sentence(
    text: str, label: re.Match[str], kind: str, before: str, *, has_value: bool
) -> Iterator[Credential]:
    """`label` is a match in the lower case of `text`."""
    lower, start = label.string, label.end()
    if kind not in _SHORTEST and not pattern_of(_MAY_BE_TOKEN).match(lower, start):
        return
    stop = pattern_of(_STOP).search(lower, start, start + _REACH)
    end = stop.start() if stop else start + _REACH
    cued = _CUE + rf"(?=[`\"'“«]|[!-~]{{{_SHORTEST.get(kind, 12)}}})"
    if kind == "password":
        first = max(0, label.start() - _LOOK_BACK)
        first = max((each.end() for each in pattern_of(_STOP).finditer(lower, first, start)), default=first)
        yield from unmistakable(text, lower, first, end)
        change = pattern_of(_PLAIN_CHANGE).match(text, start)
        if change and all(
            judge_password(word, "code", stands_alone=True) is False for word in change.groups()
        ):
            yield from (Credential(*change.span(group), kind, False) for group in (1, 2))
        field = pattern_of(_NAMED_FIELD).match(lower, start)
        # A setting about passwords, such as their lifetime, is more often a number than a password is.
        if field and not text[field.end() : field.end() + 1].isdigit() and not _names_a_setting(field[1]):
            yield from _chosen(text, field.end(), kind, before)
    elif not pattern_of(rf"[\w+/-]{{{_SHORTEST.get(kind, 12)}}}").search(lower, start, end):
        return
    if not pattern_of(_MAY_BE_CHOSEN).search(lower, start, end):
        return
    around = lower[max(0, label.start() - _LOOK_BACK) : end]
    if has_value or MASK in around or pattern_of(_CHANGE).search(around):
        for cue in pattern_of(cued).finditer(lower, start, end):
            if not is_public_field(lower, cue.start()):
                yield from _chosen(text, cue.end(), kind, before)


def unmistakable(text: str, lower: str, start: int, end: int) -> Iterator[Credential]:
    """Near the word "password", in any language and word order, these can be nothing else."""
    done = 0
    for word in pattern_of(_WORD).finditer(text, start, end):
        if word.start() < done or not (value := pattern_of(VALUE).match(text, word.start(), end + _REACH)):
            continue
        done = value.end()
        found = judge_value(value, "password", "", "prose")
        is_password = found and looks_like_password(text[found.start : found.end])
        if found and is_password and not is_public_field(lower, found.start):
            yield found


def is_public_field(lower: str, at: int) -> bool:
    """Whether what starts here follows a word such as "user" or "host"."""
    before = lower[max(0, at - 30) : at].rstrip(" *`\"':=：|")
    return pattern_of(PUBLIC_FIELD).search(before) is not None and not before.endswith(("ed", "reset"))


def _names_a_setting(words: str) -> bool:
    return any(pattern_of(PUBLIC_FIELD).search(word) for word in re.split("[ _-]", words))


def _chosen(text: str, at: int, kind: str, before: str) -> Iterator[Credential]:
    if not (value := pattern_of(VALUE).match(text, at, at + 2 * _REACH)):
        return
    if kind == "password" and value.lastgroup not in ("bare", "code") and value[0].count(" ") > 1:
        found = read_password(value, "prose", expects_phrase=False)
    else:
        found = judge_value(value, kind, before, "prose")
        if found and kind == "password" and not could_be_chosen(text[found.start : found.end]):
            return
        if (
            found
            and kind == "password"
            and re.match(r" (?!to |from |and |on |with )[a-z]", text[found.end : found.end + 6])
        ):
            # A sentence that goes on may be about a product or a machine.
            found = found._replace(certain=looks_like_password(value[0]))
    if found:
        yield found
