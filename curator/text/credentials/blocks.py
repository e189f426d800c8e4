"""Credentials below their label: under a heading, in a nested list, on the next line or in a column."""

import re
from collections.abc import Iterator

from curator.text.credentials.extent import VALUE, is_public, judge_value, read_groups, read_password
from curator.text.credentials.pairs import pair_at
from curator.text.credentials.sentences import successors, unmistakable
from curator.text.credentials.shapes import pattern_of
from curator.text.credentials.values import Credential, could_be_chosen, looks_random
from curator.text.credentials.words import ARROW, PUBLIC_FIELD, QUALIFIER, Label

TABLE_RULE = r"\n[ \t]{0,8}+\|? ?:?-++:? ?\|[-:| \t]*+\r?(?=\n)"
# What may follow the label in a line that announces values.
_TITLE_END = (
    rf"(?:{QUALIFIER}|(?: and| &|,| ?/) ?\w[\w ]{{0,30}}+)[*_`\"]{{0,3}}+"
    r"(?P<colon> ?[:：=]| is:?| are:?)?[*_]{0,3}+(?: [|>]-?| [^\w\s|]{1,3})?[ \t\r]{0,8}+(?=\n)"
)
_LINE = (
    r"(?P<indent>[ \t>]*+)(?:(?P<heading>#{1,6}) |(?P<fence>```|~~~)|(?P<bullet>[-*+•]|\d{1,3}[.)]) ++)?"
    r"(?P<content>[^\n]*+)\n?"
)
_FIELD = rf"(?P<name>[^\n:：=|]{{1,60}}?)(?:[:：=](?!//|:)(?<!::)| [—–-] | {ARROW})[*_]{{0,2}}+[ \t]{{0,30}}+"
_VALUE_END = rf"""[*`"'” \t]{{0,8}}+(?:[\r\n|,;(（#]|\.(?!\S)|$|[—–-] |{ARROW})"""
_FENCE = r"(?m)^[ \t>]*+(?:```[^`\n]*+$|~~~)"
_LONGEST_TITLE = 120
_WITH_PASSWORDS = ("password", "login", "secret")


def in_blocks(text: str, places: list[re.Match[str]], kind: str) -> Iterator[Credential]:
    """What stands under each line that ends in one of a label's `places`."""
    done = counted = fences = 0
    ends_title = pattern_of(_TITLE_END).match
    for place in places:
        lower, at = place.string, place.start()
        if at < done or place[0] in ("pass", "pwd") or not (ending := ends_title(lower, place.end())):
            continue
        start = lower.rfind("\n", max(0, at - _LONGEST_TITLE), at) + 1
        title = pattern_of(_LINE).match(text, start) if start or at <= _LONGEST_TITLE else None
        if not title or title["fence"]:
            continue
        before = lower[title.start("content") : at]
        is_marked = len(before.split()) <= 2 and (
            title["bullet"] or title["content"][0] in "*_" or not before
        )
        if not (title["heading"] or ending["colon"] or is_marked) or (
            kind in ("key", "token") and is_public(before)
        ):
            continue
        fences += len(pattern_of(_FENCE).findall(text, counted, start))
        counted, header = start, ""
        for line, is_code in _block(text, title, starts_in_code=fences % 2 == 1):
            done = line.end()
            if line["content"].startswith("|"):
                header = header or line["content"].lower()
                yield from _in_row(text, lower, line, header, kind, before[-24:])
            else:
                header = ""
                yield from _in_line(line, place, kind, before[-24:], is_code=is_code)


def _block(text: str, title: re.Match[str], *, starts_in_code: bool) -> Iterator[tuple[re.Match[str], bool]]:
    """The lines that belong to a title, and whether each is code. In code, a `#` begins no section."""
    is_fenced = has_begun = False
    level = 0 if starts_in_code else len(title["heading"] or "")
    for line in pattern_of(_LINE).finditer(text, title.end()):
        is_blank = not line["content"].strip(" \t\r=-") and not line["fence"]
        depth = len(line["indent"]) - len(title["indent"])
        if is_fenced:
            is_over = False
        elif level:
            is_over = 0 < len(line["heading"] or "") <= level
        elif line["heading"] or (starts_in_code and line["fence"]) or (depth < 0 and not is_blank):
            is_over = True
        elif title["bullet"]:
            is_over = not is_blank and depth == 0 and bool(line["bullet"] or has_begun)
        else:
            is_next_key = (
                depth == 0 and not line["bullet"] and re.match(r'[a-z_"-]++(?::| ?=)', line["content"])
            )
            is_over = has_begun if is_blank else bool(is_next_key and title["content"].islower())
        if is_over:
            return
        if line["fence"]:
            is_fenced = not is_fenced
        elif not is_blank:
            has_begun = True
            if not line["heading"]:
                yield line, is_fenced or starts_in_code


def _in_line(
    line: re.Match[str], label: re.Match[str], kind: str, before: str, *, is_code: bool
) -> Iterator[Credential]:
    text, lower, expects_phrase = line.string, label.string, "phrase" in label[0]
    start, end = line.span("content")
    field = pattern_of(_FIELD).match(lower, start, end)
    if kind in _WITH_PASSWORDS:
        yield from unmistakable(text, lower, start, end)
        for at in (start, *([field.end()] if field else ())):
            yield from pair_at(text, lower, at)
    # In code, a name says for itself whether its value is secret.
    if field and (pattern_of(PUBLIC_FIELD).search(field["name"]) or (is_code and kind != "password")):
        return
    found = field and _value_at(text, field.end(), kind, before, expects_phrase, is_named=True)
    if not field or re.search(ARROW, field[0]):
        found = _value_at(text, start, kind, before, expects_phrase, is_named=False) or found
    if found:
        yield found
        yield from successors(text, found.end, found.kind, before, expects_phrase=expects_phrase)


def _in_row(
    text: str, lower: str, row: re.Match[str], header: str, kind: str, before: str
) -> Iterator[Credential]:
    """The first cell names the thing. Of more than one other, only a column of values is taken on trust."""
    titles = header[:1000].strip().strip("|").split("|")
    for title, (start, end) in zip(titles[1:], [*_cells(text, *row.span("content"))][1:], strict=False):
        if kind in _WITH_PASSWORDS:
            yield from pair_at(text, lower, start)
        if pattern_of(PUBLIC_FIELD).search(title):
            continue
        if kind in _WITH_PASSWORDS:
            yield from unmistakable(text, lower, start, end)
        is_value = len(titles) == 2 or "value" in title
        if is_value and (found := _value_at(text, start, kind, before, False, is_named=True)):
            yield found


def _value_at(
    text: str, at: int, kind: str, before: str, expects_phrase: bool, *, is_named: bool
) -> Credential | None:
    """A block also holds prose, so the value has to be all that is said."""
    if not (value := pattern_of(VALUE).match(text, at)):
        return None
    if kind == "password":
        found = read_password(value, "field", expects_phrase=expects_phrase)
    else:
        found = judge_value(value, "password" if kind == "login" else kind, before, "field")
    if not found or not pattern_of(_VALUE_END).match(text, found.end):
        return None
    word = text[found.start : found.end]
    if kind == "PIN" or read_groups(text, found.start):
        return found
    if re.match(r"(?:[@a-z][\w.-]*+[/:])++[a-z.@_-]*+(?:v?\d++)?$|arn:", word):
        return None  # The name of a package, an image or a folder.
    if kind not in ("password", "login"):
        return found if looks_random(word) and could_be_chosen(word) else None
    if could_be_chosen(word) and " " not in word:
        is_name = kind == "login" and re.fullmatch(r"[a-z\d._-]++|[A-Z\d._-]++", word)
        return None if is_name and not (is_named and re.fullmatch(r"[a-z]{5,}+\d++", word)) else found
    is_plain = re.fullmatch(r"[a-z]{6,}+|[a-z]++(?:[ -][a-z]++){3,}+", word) or (
        expects_phrase and " " in word
    )
    return found if kind == "password" and is_plain else None


def in_columns(text: str, header: str, at: int, labels: list[Label]) -> Iterator[Credential]:
    """`at` is where the table's first row starts."""
    columns = {}
    for label in labels:
        for place, title in enumerate(header.strip().strip("|").split("|") if label.stem in header else ()):
            named = pattern_of(rf"{label.stem}{label.ending}{QUALIFIER}[*` ]{{0,30}}$").search(title)
            is_result = named and named[0].strip("*` ") == "pass" and not re.search("user|login", header)
            if named and not is_result and label.kind != "login":
                columns[place] = label.kind, title[: named.start()][-24:], "phrase" in title
    while columns and (row := pattern_of(r"[^\n|]*+\|[^\n]*+\n?").match(text, at)):
        if pattern_of(TABLE_RULE).match(text, at - 1):
            return
        for place, (start, end) in enumerate(_cells(text, *row.span())):
            if place in columns and (value := pattern_of(VALUE).match(text, start, end)):
                kind, before, expects_phrase = columns[place]
                if kind == "password":
                    found = read_password(value, "field", expects_phrase=expects_phrase)
                else:
                    found = judge_value(value, kind, before, "field")
                yield from [found] if found else ()
                at = found.end if found else value.end()
                yield from successors(text, at, kind, before, expects_phrase=expects_phrase)
        at = row.end()


def _cells(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    row = text[start:end]
    at = end - len(row.lstrip().removeprefix("|"))
    for cell in re.split(r"(?<!\\)\|", text[at:end]):
        yield at + len(cell) - len(cell.lstrip()), at + len(cell)
        at += len(cell) + 1
