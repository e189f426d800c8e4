"""Passwords that stand beside their user name, as in `login: sam / …`, with no label of their own."""

import re
from collections.abc import Iterator

from curator.text.credentials.shapes import pattern_of
from curator.text.credentials.values import Credential, could_be_chosen, judge_password, looks_like_password
from curator.text.credentials.words import Searched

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
    r"""[`"'*]{0,2}+(?P<user>[a-z\d_+][\w.@+\\-]{1,60}+)[`"'*]{0,2}+"""
    r"""(?P<mark> [/／|] |[/／:](?!:))[`"'*]{0,2}+"""
    r"""(?P<word>(?:[^\s`"'/|\u3000-\u9fff\uff00-\uffef]|["'](?=\w)){4,100}+)"""
    r"""(?![`"']?(?:/|\ / ))"""
)
_SYSTEM_USERS = ("admin", "administrator", "root", "pi")
_USUAL_USERS = (*_SYSTEM_USERS, "guest", "test", "demo")
# A product, a plan, a region or a quantity: `OAuth2`, `us-east-1`, `500GB`.
_NAME = (
    r"[A-Za-z]++\d{0,2}|[$€£]?\d++[A-Za-z%]{0,3}"
    r"|[A-Za-z]++\d{0,2}(?:[._-](?:[A-Za-z]++\d{0,2}|\d{1,4}[a-z]?))++"
)
_LINE_END = r"""[*`"'.,;)）。， \t]{0,8}+(?:[\r\n|]|$)"""
_USER_BEFORE = r"""(?:(?<![\w/.@-])(?P<user>[a-z_][\w.@+-]{1,60}+))[`"'*]{0,2}+$"""


def find_pairs(text: str, searched: Searched) -> Iterator[Credential]:
    for stem, ending in _LEADS:
        for lead in searched.matches(stem, ending):
            if pair := pattern_of(_TIE + _PAIR).match(searched.lower, lead.end()):
                yield from _password_of(text, pair, is_loose=bool(lead.lastgroup))
    yield from _unannounced(text, searched)


def pair_at(text: str, lower: str, at: int) -> Iterator[Credential]:
    """For a place where logins are expected, such as a list under "Credentials"."""
    if (pair := pattern_of(_PAIR).match(lower, at)) and pair["mark"] != "/":
        yield from _password_of(text, pair, is_loose=False)


def _unannounced(text: str, searched: Searched) -> Iterator[Credential]:
    """With no word such as "login", the user name or the password has to be unmistakable."""
    lower = searched.lower
    starts = [each.start() for user in ("admin", "root") for each in searched.matches(user, "[/:]")]
    for slash in pattern_of(r"/ (?<= / )(?=[^\s\d!@#$%^&*?]{0,40}+[\d!@#$%^&*?])").finditer(lower):
        if user := pattern_of(_USER_BEFORE).search(lower, max(0, slash.start() - 64), slash.start() - 1):
            starts.append(user.start())
    for start in starts:
        pair = pattern_of(_PAIR).match(lower, start)
        if not pair or re.match(r"[\w/]", lower[start - 1 : start]):
            continue
        word = text[slice(*pair.span("word"))].rstrip(".,;:)]*")
        is_account = " " in pair["mark"] and (pair["user"] in _SYSTEM_USERS or "@" in pair["user"])
        is_name = (text[start].isupper() and word.replace("-", "").isalnum()) or looks_like_password(
            text[slice(*pair.span("user"))]
        )
        is_sure = looks_like_password(word) and (is_account or not is_name)
        is_likely = (
            is_account and could_be_chosen(word) and re.fullmatch(r"[A-Za-z]++[\d!@#$%^&*?]\w*+!?", word)
        )
        if (is_sure or is_likely) and judge_password(word, "prose", stands_alone=True):
            yield Credential(pair.start("word"), pair.start("word") + len(word), "password", is_sure)


def _password_of(text: str, pair: re.Match[str], *, is_loose: bool) -> Iterator[Credential]:
    start = pair.start("word")
    # A bar also parts a table's cells and a shell's commands, so it needs a label with a colon.
    before = text[max(0, pair.start("user") - 8) : pair.start("user")]
    if "|" in pair["mark"] and not before.rstrip("*`\"' \t").endswith((":", "：")):
        return
    word = text[start : pair.end("word")].rstrip(".,;:)]*")
    alone = pattern_of(_LINE_END).match(text, start + len(word)) is not None
    if (certain := _judge(pair, word, is_loose=is_loose, stands_alone=alone)) is not None:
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
    if (
        is_spaced
        and stands_alone
        and not is_loose
        and word.isalpha()
        and (user in _SYSTEM_USERS or "@" in user)
    ):
        return False if len(word) >= 6 and word not in _USUAL_USERS else None
    is_word_and_number = (
        is_spaced and stands_alone and not is_loose and re.fullmatch(r"[A-Za-z][a-z]{5,}+\d++", word)
    )
    return False if is_word_and_number else None
