"""Credentials that their surroundings give away: a label, a table's column, a header or a URL."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.text.credential_pairs import find_pairs
from curator.text.credential_shapes import pattern_of
from curator.text.credential_values import (
    Credential,
    Setting,
    is_placeholder,
    judge_password,
    judge_pin,
    judge_token,
)


class _Label(NamedTuple):
    stem: str
    """A literal in lower case, which is searched for first."""
    ending: str
    kind: str


_LABELS = (
    _Label("pass", "(?:word|wd|phrase|code|(?<![a-z]pass))", "password"),
    _Label("pw", "(?<![a-z]pw)d?", "password"),
    _Label("wachtwoord", "", "password"),
    _Label("парол", "[ьяе]м?", "password"),
    *(_Label(stem, "", "password") for stem in ("密码", "密碼", "口令", "授权码")),
    _Label("pin", "(?<![a-z]pin)(?:[ _-]?code| number|码|碼)?", "PIN"),
    _Label("пин", "(?<![а-я]пин)(?:[ -]?код)?", "PIN"),
    *(_Label(stem, "", "token") for stem in ("token", "令牌")),
    _Label("токен", "(?:а|ом)?", "token"),
    *(_Label(stem, "", "secret") for stem in ("secret", "geheim", "секрет", "密钥", "秘钥", "密鑰")),
    *(_Label(stem, "", "key") for stem in ("key", "sleutel", "ключ")),
)
_QUALIFIER = (
    r"(?:[_-](?:prod|production|dev|test|staging|base|value|\d{1,2})| ?[(（][^()（）\n]{1,40}[)）]"
    r"| (?:for|of|voor|van|для|от|к)(?: [\w.@-]{1,30}+){1,3}?| api| бота| доступа)?"
)
_CLOSERS = r"""(?:[*`"']|\\"){0,4}+"""
_SIGN = r"[ \t]{0,30}+(?P<sign>:=|=>|=(?!=)|[:：|])(?:\*\*(?!\*)|__(?= ))?"
_VERB = r" (?:is now|is|was|(?:(?:re)?set |changed )?to|[—–→-]|->):? | ?(?:是|改为|改成|设为|设置为|为)[:：]?"
# What stands between a label and its value. Chinese needs no space there.
_TIE = (
    rf"(?![a-zа-я]){_CLOSERS}(?:{_QUALIFIER}{_CLOSERS}(?:{_SIGN}|{_VERB})| |(?<=[一-鿿]))"
    r"[ \t]{0,30}+"
)
_VALUE = (
    r"""(?:\*\*(?!\*))?(?:`(?P<code>[^`\n]{1,4000}+)`|\\?"(?P<double>[^"\\\n]{1,4000}+)\\?"|"""
    r"""'(?P<single>[^'\n]{1,4000}+)'|[“«「](?P<curly>[^”»」\n]{1,200}+)[”»」]|"""
    r"""[`"']?(?P<bare>(?:[^\s`"\\\u3000-\u9fff\uff00-\uffef&<]|[&<](?![\w.]{1,30}=|/|br))++))"""
)
_NAMED = r"(?:api|access|secret|private|app|auth|bot|client|license|master|encryption|admin)[ _-]?$"
_NOT_SECRET = (
    r"(?:public|pub|publishable|ssh|gpg|host|cache|primary|foreign|session|sort|idempotency|object|page|next"
    r"|continuation|doc|document|file|folder|node|sheet|wiki|design|публичный|publieke)[ _-]?$"
)
_BEFORE_BARE_PASS = (
    r"""(?i)(?:_|--|"|\b(?:user|username|login|email)[*`]{0,2}[:=][* ]*+\S++[\s*|/-]++)pass$"""
)
_LINE_END = r"""[*`"'.,;。 \t]{0,8}+(?:[\r\n|}]|$)"""
_LONGEST_REREAD = 200

_URL = r"://[^\s/:@]{0,100}+:([^\s/`\"']{1,200})@[\w\[]"
_HEADERS = (
    ("bearer ", r"bearer [`\"']?([\w.~+/=|-]{8,}+)", "bearer token"),
    ("basic ", r"authorization[\"'` :=]{1,6}(?:basic|token) ([\w+/=]{8,}+)", "authorization header"),
    ("authorization: ", r"authorization: (?:token |bot )?([\w.+/=-]{16,}+)", "authorization header"),
)
_COMMANDS = (
    ("curl ", r"curl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,60}:([^\s\"'`]{4,200})"),
    ("sshpass ", r"sshpass -p ?[\"']?([^\s\"'`]{4,200})"),
    ("mysql", r"mysql(?:dump)? [^\n]{0,100}?(?<= )-p[\"']?([^\s\"'`]{4,200})"),
)
_TABLE_RULE = r"\n[ \t]{0,8}+\|? ?:?-++:? ?\|[-:| \t]*+\r?(?=\n)"


def find_labelled(text: str) -> Iterator[Credential]:
    # The dotted capital I is the one letter whose lower case is longer, which would shift every offset.
    lower = text.replace("İ", "I").lower()
    # One character is found several times faster than a word, and rules out a whole script.
    labels = [label for label in _LABELS if label.stem[0] in lower and _is_said(label, lower)]
    header_ends: set[int] = set()
    if labels and "|" in text:
        for rule in pattern_of(_TABLE_RULE).finditer(text):
            start = text.rfind("\n", 0, rule.start()) + 1
            header_ends.update(at for at in range(start, rule.start()) if text[at] == "|")
            yield from _in_columns(text, lower[start : rule.start()], rule.end() + 1, labels)
    for label in labels:
        yield from _after_label(text, lower, label, header_ends)
    yield from _in_requests(text, lower)
    yield from find_pairs(text, lower)


def _is_said(label: _Label, lower: str) -> bool:
    """Many words hold "pin", and compiling a label's pattern costs a hook more than this search."""
    if label.kind != "PIN":
        return label.stem in lower
    return bool(pattern_of(f"{label.stem}{label.ending}(?![a-zа-я])").search(lower))


def _after_label(text: str, lower: str, label: _Label, header_ends: set[int]) -> Iterator[Credential]:
    done = 0
    for tie in pattern_of(label.stem + label.ending + _TIE).finditer(lower):
        if tie.start() < done or tie.start("sign") in header_ends:
            continue
        value = pattern_of(_VALUE).match(text, tie.end())
        if not value:
            continue
        before = lower[max(0, tie.start() - 24) : tie.start()]
        quoted = value.lastgroup != "bare"
        setting: Setting = "prose"
        if not quoted and tie[0].endswith(" = ") and re.fullmatch(r"[a-z_]++", value[0]):
            continue  # A variable in pasted code.
        if tie["sign"]:
            setting = "code" if quoted or "=" in tie["sign"] else "field"
        elif "--" in before and re.search(r"--[a-z-]*+$", before):
            setting = "code" if quoted else "field"
        found = _judge(text, value, label, before, setting)
        if found and label.stem == "pass" and tie[0][4:5] not in "wpc":
            # A bare "pass" is more often a test's result or a round of work.
            around = text[max(0, tie.start() - 80) : tie.start() + 4]
            is_login = setting != "prose" and found.certain and pattern_of(_BEFORE_BARE_PASS).search(around)
            found = found if is_login else None
        if found and label.kind == "PIN" and not _ties_a_pin(text[tie.start() : tie.end()], before, found):
            found = None
        if found:
            yield found
        if found or len(value[0]) > _LONGEST_REREAD:
            done = value.end()


def _ties_a_pin(tie: str, before: str, found: Credential) -> bool:
    """One also pins a version, and in India an address ends in a "PIN code" of six digits."""
    if found.end - found.start == 6 and "code" in tie.lower() and re.search(r",|address|postal", before):
        return False
    return re.search(r"^PIN|^[Пп]|^ПИН|[Cc]ode|number|码|[:：=|]| is ", tie) is not None


def _judge(
    text: str, value: re.Match[str], label: _Label, before: str, setting: Setting
) -> Credential | None:
    form = value.lastgroup or 0
    start, word = value.start(form), value[form]
    if form == "bare":
        word = word if word.endswith(("...", "***")) else word.rstrip(".,;:)]}'|*")
    elif " " in word and (form == "code" or setting == "prose"):
        return None
    end = start + len(word)
    kind = label.kind
    if kind == "password":
        alone = pattern_of(_LINE_END).match(text, end) is not None
        certain = judge_password(word, setting, stands_alone=alone)
    elif kind == "PIN":
        certain = judge_pin(word, setting)
    elif len(word) < 8 or pattern_of(_NOT_SECRET).search(before):
        return None
    else:
        named = kind == "secret" or pattern_of(_NAMED).search(before) is not None
        certain = judge_token(word, setting, named=named)
        if kind == "key" and not named and certain is not None:
            # Anything can be a key: of a map, of a cache, of a ticket.
            certain = False if len(word) >= 20 and ":" not in word else None
        elif kind == "key" and named:
            kind = "secret key"
    return None if certain is None else Credential(start, end, kind, certain)


def _in_columns(text: str, header: str, at: int, labels: list[_Label]) -> Iterator[Credential]:
    """`at` is where the table's first row starts."""
    columns = {}
    for place, title in enumerate(header.strip().strip("|").split("|")):
        for label in labels:
            named = pattern_of(rf"{label.stem}{label.ending}{_QUALIFIER}[*` ]{{0,30}}$").search(title)
            if named and named[0].strip("*` ") != "pass":
                columns[place] = label, title[: named.start()][-24:]
    while columns and (row := pattern_of(r"[^\n|]*+\|[^\n]*+\n?").match(text, at)):
        if pattern_of(_TABLE_RULE).match(text, at - 1):
            return
        at += len(row[0]) - len(row[0].lstrip().removeprefix("|"))
        for place, cell in enumerate(text[at : row.end()].split("|")):
            start = at + len(cell) - len(cell.lstrip())
            value = pattern_of(_VALUE).match(text, start, at + len(cell)) if place in columns else None
            if value and (found := _judge(text, value, *columns[place], "field")):
                yield found
            at += len(cell) + 1
        at = row.end()


def _in_requests(text: str, lower: str) -> Iterator[Credential]:
    if "://" in text and "@" in text:
        for match in pattern_of(_URL).finditer(text):
            if not is_placeholder(match[1]) and not re.fullmatch(r"[A-Z]++(?:_[A-Z]++)++", match[1]):
                yield Credential(*match.span(1), "password in a URL", not match[1].isalpha())
    for literal, expression, kind in _HEADERS:
        for match in pattern_of(expression).finditer(lower) if literal in lower else ():
            word = text[match.start(1) : match.end(1)].rstrip(".")
            if (certain := judge_token(word, "field", named=True)) is not None:
                yield Credential(match.start(1), match.start(1) + len(word), kind, certain)
    for literal, expression in _COMMANDS:
        for match in pattern_of(expression).finditer(text) if literal in text else ():
            if (certain := judge_password(match[1], "code", stands_alone=True)) is not None:
                yield Credential(*match.span(1), "password", certain)
