"""Credentials that their surroundings give away: a label, a table's column, a header or a URL."""

import re
from collections.abc import Iterator

from curator.text.credentials.blocks import TABLE_RULE, in_blocks, in_columns
from curator.text.credentials.extent import UNSPACED, VALUE, judge_value, read_groups, read_password
from curator.text.credentials.pairs import find_pairs
from curator.text.credentials.sentences import in_sentence, successors
from curator.text.credentials.shapes import pattern_of
from curator.text.credentials.values import Credential, Setting, is_placeholder, judge_password, judge_token
from curator.text.credentials.words import QUALIFIER, Label, Searched

_CLOSERS = r"""(?:[*`"'\]]|\\"){0,4}+"""
_SIGN = r"[ \t\xa0\u202f]{0,30}+(?P<sign>:=|=>|=(?!=)|[!=]==?(?= ?[\"'])|[:：|])(?:\*\*(?!\*)|__(?= ))?"
_VERB = (
    r" (?P<verb>is now|is|was|(?:(?:re)?set |changed )?to|[—–→-]|->"
    r"|ist|lautet|est?|[éè]|jest|är|er|adalah|là):? "
    r"| ?(?:是|(?:改为|改成|设为|设置为)了?|为|は|[는은])[:：]?"
)
# What stands between a label and its value. Chinese needs no space there.
_TIE = (
    rf"{_CLOSERS}(?:{QUALIFIER}{_CLOSERS}(?:{_SIGN}|{_VERB})|(?:_\d)? |(?<=[{UNSPACED}]))[ \t\xa0]{{0,30}}+"
)
_BEFORE_BARE_PASS = (
    r"""(?i)(?:_|--|"|db|\b(?:user|username|login|email)[*`]{0,2}[:=][* ]*+\S++[\s*|/-]++)pass$"""
)
# A command that asks for the value when it runs, up to the label within its question.
_ASKING = (
    r"""(?:\bread(?: -\w++)*? -[a-z]*p|read-host(?: -\w++)*+"""
    r"""|(?:getpass|input|prompt|ask|question)\w*+\((?:\w++=)?)"""
    r""" ?[f$]?(?:"[^"\n]*+|'[^'\n]*+|\w*+)$|\bset /p [^&\n]*+$"""
)
_LONGEST_REREAD = 200

_URL = r"://[^\s/:@]{0,100}+:([^\s/`\"']{1,200})@[\w\[]"
_HEADERS = (
    ("bearer ", r"bearer [`\"']?([\w.~+/=|-]{8,}+)", "bearer token"),
    ("authorization", r"authorization[\"'` :=]{1,6}(?:basic|token) ([\w+/=]{8,}+)", "authorization header"),
    ("authorization", r"authorization: (?:token |bot )?([\w.+/=-]{16,}+)", "authorization header"),
)
_COMMANDS = (
    ("curl ", r"curl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,60}:([^\s\"'`]{4,200})"),
    ("sshpass -p", r"sshpass -p ?[\"']?([^\s\"'`]{4,200})"),
    ("mysql", r"mysql(?:dump)? [^\n]{0,100}?(?<= )-p[\"']?([^\s\"'`]{4,200})"),
)


def find_labelled(text: str) -> Iterator[Credential]:
    searched = Searched(text)
    lower, said = searched.lower, dict(searched.labels())
    header_ends: set[int] = set()
    if said and "|" in text:
        for rule in pattern_of(TABLE_RULE).finditer(text):
            start = text.rfind("\n", 0, rule.start()) + 1
            header_ends.update(at for at in range(start, rule.start()) if text[at] == "|")
            yield from in_columns(text, lower[start : rule.start()], rule.end() + 1, [*said])
    for label, places in said.items():
        if label.kind != "login":
            yield from _beside(text, label, places, header_ends)
        yield from in_blocks(text, places, label.kind)
    yield from _in_requests(text, searched)
    yield from find_pairs(text, searched)


def _beside(
    text: str, label: Label, places: list[re.Match[str]], header_ends: set[int]
) -> Iterator[Credential]:
    done, kind = 0, label.kind
    for place in places:
        lower, start = place.string, place.start()
        if start < done:
            continue
        before, found = lower[max(0, start - 24) : start], None
        tie = pattern_of(_TIE).match(lower, place.end())
        value = (
            pattern_of(VALUE).match(text, tie.end()) if tie and tie.start("sign") not in header_ends else None
        )
        if tie and value:
            found = _tied(place, tie, value, kind, before)
            if found and _is_question(lower, start, value.start()):
                continue
            if found or len(value[0]) > _LONGEST_REREAD:
                done = found.end if found else value.end()
            yield from [found] if found else ()
            if found or value[0].startswith("[redacted]") or (tie["sign"] and place[0] != "pass"):
                end = found.end if found else value.end()
                yield from successors(text, end, kind, before, expects_phrase="phrase" in place[0])
        is_vague = place[0] in ("pass", "pwd", "tokens", "keys") or (kind == "PIN" and text[start] == "p")
        if found or not is_vague:
            yield from in_sentence(text, place, kind, before, has_value=found is not None)


def _tied(
    place: re.Match[str], tie: re.Match[str], value: re.Match[str], kind: str, before: str
) -> Credential | None:
    text, quoted = value.string, value.lastgroup != "bare"
    setting: Setting = "prose"
    if not quoted and tie[0].endswith(" = ") and re.fullmatch(r"[a-z_]++", value[0]):
        return None  # A variable in pasted code.
    if not tie["sign"] and kind != "password" and place[0].endswith("s"):
        return None
    if tie[0] == "|" and not text[max(0, place.start() - 200) : place.start()].rpartition("\n")[2].startswith(
        "|"
    ):
        return None  # Alternatives in a pattern, and no table.
    is_option = not tie["sign"] and "--" in before and re.search(r"--[a-z-]*+$", before)
    if tie["sign"] or is_option:
        setting = "code" if quoted or "=" in (tie["sign"] or "") else "field"
    # In a command, the next word is the next argument.
    may_be_words = quoted or tie["verb"] or (tie["sign"] and "=" not in tie["sign"]) or tie[0].endswith(" = ")
    if kind == "password" and may_be_words and (quoted or place[0] != "passwd"):
        found = read_password(value, setting, expects_phrase="phrase" in place[0] or place[0] == "助记词")
    else:
        grouped = read_groups(text, value.start()) if kind == "password" else None
        found = grouped or judge_value(value, kind, before, setting)
    if found and place[0] == "pass":
        # A bare "pass" is more often a test's result or a round of work.
        around = text[max(0, place.start() - 80) : place.end()]
        is_login = (
            (quoted or setting != "prose") and found.certain and pattern_of(_BEFORE_BARE_PASS).search(around)
        )
        return found if is_login else None
    if found and kind == "PIN" and not _ties_a_pin(text[place.start() : tie.end()], before, found):
        return None
    return found


def _is_question(lower: str, label: int, value: int) -> bool:
    """Whether the label is part of what a program asks or prints, so that what follows it is code."""
    start = max(0, label - _LONGEST_REREAD)
    if pattern_of(_ASKING).search(lower, start, label):
        return True
    # The quote that seems to open the value closes a string that began before the label.
    quote = lower[value]
    line = lower[start:value].rpartition("\n")[2]
    if quote not in "\"'" or not re.match(r"[\s),;+.\]}>]|$", lower[value + 1 : value + 2]):
        return False
    return len(re.findall(rf"(?<![a-z]{{2}}){quote}|{quote}(?![a-z])", line)) % 2 == 1


def _ties_a_pin(tie: str, before: str, found: Credential) -> bool:
    """One also pins a version, and in India an address ends in a "PIN code" of six digits."""
    if found.end - found.start == 6 and "code" in tie.lower() and re.search(r",|address|postal", before):
        return False
    return re.search(r"^PIN|^[Пп]|^ПИН|[Cc]ode|number|码|[:：=|]| is ", tie) is not None


def _in_requests(text: str, searched: Searched) -> Iterator[Credential]:
    if "@" in text and searched.places("://"):
        for match in pattern_of(_URL).finditer(text):
            if not is_placeholder(match[1]) and not re.fullmatch(r"[A-Z]++(?:_[A-Z]++)++", match[1]):
                yield Credential(*match.span(1), "password in a URL", not match[1].isalpha())
    for literal, expression, kind in _HEADERS:
        for match in pattern_of(expression).finditer(searched.lower) if searched.places(literal) else ():
            word = text[match.start(1) : match.end(1)].rstrip(".")
            if (certain := judge_token(word, "field", named=True)) is not None:
                yield Credential(match.start(1), match.start(1) + len(word), kind, certain)
    for literal, expression in _COMMANDS:
        for match in pattern_of(expression).finditer(text) if searched.places(literal) else ():
            if (certain := judge_password(match[1], "code", stands_alone=True)) is not None:
                yield Credential(*match.span(1), "password", certain)
