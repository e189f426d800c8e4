"""Read the value that stands at a place in the text, and judge it as the kind that was announced."""

import re

from curator.text.credentials.shapes import pattern_of
from curator.text.credentials.values import (
    Credential,
    Setting,
    is_placeholder,
    judge_password,
    judge_pin,
    judge_token,
)
from curator.text.credentials.words import ARROW, GRAMMAR, WHEREABOUTS

UNSPACED = r"\u3000-\u9fff\uac00-\ud7af\uff00-\uffef"
# A quote within a word is part of it. What joins two commands or parameters is not.
_BARE = (
    rf"""(?:[^\s`"\\{UNSPACED}&<;|→⇒=-]|(?<![=(\[:,])[`"](?=[A-Za-z\d!@#%^])|\\(?![nrt"\\\s])|[=-](?!-?>)"""
    r"""|[&<](?![\w.]{1,30}=|/|br|&(?:\s|[a-z]++\s))|[;|](?![A-Za-z ]{2,20}+=))++"""
)
VALUE = (
    r"""(?:\*\*(?!\*))?(?:`` ?(?P<ticks>[^\s`]\S{0,200}?) ?``|`(?P<code>[^`\n]{1,4000}+)`"""
    r"""|\\"(?P<escaped>[^"\\\n]{1,4000}+)\\"|"(?P<double>(?:[^"\\\n]|\\.|"(?=[A-Za-z\d])){1,4000}+)"|"""
    r"""'(?P<single>(?:[^'\\\n]|\\.|''|'(?=[A-Za-z\d])){1,4000}+)'"""
    r"""|[“«「„] ?(?P<curly>[^”“»」\n]{1,200}?) ?[”“»」]"""
    rf"""|[`"']?(?P<bare>{_BARE}))"""
)
LINE_END = rf"""[*`"'.,;。 \t]{{0,8}}+(?:[\r\n|}}]|$|{ARROW})"""
_PHRASE = (
    r"(?P<words>[^\W_][\w'’!?@#$%&-]{0,30}+(?: [^\W_][\w'’!?@#$%&-]{0,30}+){1,23}+)"
    rf"""(?:[*`"'”» ]{{0,4}}+(?:[\r\n|,;(。]|\.(?!\S)|$|{ARROW})|[`"'”»]| [—–-] )"""
)
_DOING = r"\w{3,}(?:ed|ly)"  # As in "managed elsewhere entirely".
_GROUPS = r"(?i)[a-z\d]{4}(?:[ \xa0][a-z\d]{4}){3,7}(?![\w-])"
_NAMED = (
    r"(?:api|access|secret|private?|app|auth|bot|client|license|master|encryption|admin|account|service|db"
    r"|database)[ _-]?$"
)
_NOT_SECRET = (
    r"(?:public|pub|publishable|ssh|gpg|host|cache|primary|foreign|session|sort|idempotency|object|page|next"
    r"|continuation|doc|document|file|folder|node|sheet|wiki|design|публичный|publieke)[ _-]?$"
)


def judge_value(value: re.Match[str], kind: str, before: str, setting: Setting) -> Credential | None:
    """`value` is a match of VALUE, and `before` is the text before its label, in lower case."""
    form = value.lastgroup or 0
    start, word = value.start(form), value[form]
    if form == "bare":
        if value.string[start - 1] == "=" or "--" in before:
            # The shell's next command may follow without a space.
            word = re.split(r"(?:;|\|\|?)[a-z_]{2,20} $", value.string[start : value.end() + 1])[0][
                : len(word)
            ]
        word = word if word.endswith(("...", "***")) else word.rstrip(".,;:)]}'|*")
    elif " " in word and (form == "code" or setting == "prose"):
        return None
    end = start + len(word)
    if kind == "password":
        alone = pattern_of(LINE_END).match(value.string, end) is not None
        certain = judge_password(word, setting, stands_alone=alone)
    elif kind == "PIN":
        certain = judge_pin(word, setting)
    elif len(word) < 8 or is_public(before):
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


def is_public(before: str) -> bool:
    """Whether the word before "key" or "token" makes it one that is no secret."""
    return pattern_of(_NOT_SECRET).search(before) is not None


def read_groups(text: str, start: int) -> Credential | None:
    """An app password, as Google and WordPress show it."""
    groups = pattern_of(_GROUPS).match(text, start)
    if not groups or is_placeholder(groups[0]):
        return None
    words = groups[0].lower().split()
    count = next((n for n, word in enumerate(words) if word in GRAMMAR or word in WHEREABOUTS), len(words))
    return Credential(start, start + 5 * count - 1, "password", True) if count >= 4 else None


def read_password(value: re.Match[str], setting: Setting, *, expects_phrase: bool) -> Credential | None:
    """One word, or several if they are an app password's groups or make no sentence."""
    text, start = value.string, value.start(value.lastgroup or 0)
    if grouped := read_groups(text, start):
        return grouped
    single = judge_value(value, "password", "", setting)
    if single and (value.lastgroup != "bare" or (single.certain and not expects_phrase)):
        return single
    phrase = pattern_of(_PHRASE).match(text, start)
    if not phrase or is_placeholder(phrase["words"]):
        return single
    words = phrase["words"].lower().split()
    is_quoted = value.lastgroup != "bare"
    fewest = 2 if expects_phrase or is_quoted or words[-1].isdigit() else 3
    if setting == "prose" and not is_quoted:
        fewest = 3 if expects_phrase else 4
    may_be_sentence = expects_phrase and not single and (is_quoted or setting != "prose")
    if (
        len(words) < fewest
        or WHEREABOUTS.intersection(words)
        or (GRAMMAR.intersection(words) and not (may_be_sentence and len(words) >= 4))
        or not (expects_phrase or (phrase["words"].isascii() and not re.fullmatch(_DOING, words[0])))
    ):
        return single
    is_certain = expects_phrase and len(words) >= 4 and GRAMMAR.isdisjoint(words)
    return Credential(*phrase.span("words"), "password", is_certain)
