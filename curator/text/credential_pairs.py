"""Passwords that stand beside their user name, as in `login: sam / …`, with no label of their own."""

import re
from collections.abc import Iterator

from curator.text.credential_shapes import pattern_of
from curator.text.credential_values import Credential, judge_password

# Each literal is searched for first. A loose word often means something other than a login.
_LEADS = (
    ("log", r"(?:[ -]?ins?|on|g(?:ed|ing) in|(?<=inlog)(?:gen|gegevens)?)"),
    ("cred", r"(?:entials?|s)"),
    ("account", r"(?P<loose>s?)"),
    ("pass", r"(?:(?<=/pass)|(?<=/ pass))(?:word)?"),
    ("логин", r"(?: ?/ ?пароль)?"),
    ("аккаунт", r"(?P<loose>)"),
    *((stem, r"(?:ка|ная запись)") for stem in ("учёт", "учет")),
    *((stem, r"(?: ?/? ?密码)") for stem in ("账号", "帐号", "用户名")),
    *((stem, r"(?P<loose>)") for stem in ("账号", "帐号", "账户", "帳號")),
    ("登录", r"(?:信息)?"),
)
_TIE = (
    r"(?![a-zа-я])(?: details| info| \w{1,12}+(?= \(|:))?"
    r"(?: (?:for|to|on|voor|для|от)(?: [\w.@-]{1,30}+){1,3}?| ?\([^()\n]{1,40}\)(?=[*:]))?[*`]{0,2}+"
    r"(?: ?[:：=|(（—–→]| (?:is|are|was|as|with|met|als|-)(?= )| |[是为]|(?<=[一-鿿]))[* \t]{0,8}+"
)
_PAIR = (
    r"""[`"'*]{0,2}+(?P<user>[a-z\d_+][\w.@+\\-]{1,60}+)[`"'*]{0,2}+(?P<mark> [/／] |[/／:])[`"'*]{0,2}+"""
    r"""(?P<word>[^\s`"'/|\u3000-\u9fff\uff00-\uffef]{4,100}+)(?![`"']?(?:/|\ / ))"""
)
_USUAL_USERS = ("admin", "administrator", "root", "guest", "pi", "test", "demo")
# A product, a plan, a region or a quantity: `OAuth2`, `us-east-1`, `500GB`.
_NAME = (
    r"[A-Za-z]++\d{0,2}|[$€£]?\d++[A-Za-z%]{0,3}"
    r"|[A-Za-z]++\d{0,2}(?:[._-](?:[A-Za-z]++\d{0,2}|\d{1,4}[a-z]?))++"
)
_LINE_END = r"""[*`"'.,;)）。， \t]{0,8}+(?:[\r\n|]|$)"""


def find_pairs(text: str, lower: str) -> Iterator[Credential]:
    for stem, ending in _LEADS:
        for lead in pattern_of(stem + ending).finditer(lower) if stem[0] in lower else ():
            if not (pair := pattern_of(_TIE + _PAIR).match(lower, lead.end())):
                continue
            start = pair.start("word")
            word = text[start : pair.end("word")].rstrip(".,;:)]*")
            alone = pattern_of(_LINE_END).match(text, start + len(word)) is not None
            if (certain := _judge(pair, word, is_loose=bool(lead.lastgroup), stands_alone=alone)) is not None:
                yield Credential(start, start + len(word), "password", certain)


def _judge(pair: re.Match[str], word: str, *, is_loose: bool, stands_alone: bool) -> bool | None:
    """A slash parts many things that are no login, so the password has to look like one."""
    if not word.isascii() or judge_password(word, "code", stands_alone=stands_alone) is None:
        return None
    user, is_spaced = pair["user"], " " in pair["mark"]
    is_mixed = any(map(str.isalpha, word)) and re.search(r"[\d!@#$%^&*?]", word)
    if is_mixed and not re.fullmatch(_NAME, word):
        if is_loose and not is_spaced and user not in _USUAL_USERS:
            return None
        return re.search(r"[A-Z!@#$%^&*?]", word) is not None and not re.fullmatch(r"[A-Z\d_-]++", word)
    if user in _USUAL_USERS and stands_alone and (word == user or (is_spaced and not word.isalpha())):
        return False
    is_word_and_number = is_spaced and stands_alone and not is_loose and re.fullmatch(r"[a-z]{6,}+\d++", word)
    return False if is_word_and_number else None
