"""Whether a value is a credential, or only stands where one could."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

MASK = "[redacted]"

Setting = Literal["code", "field", "prose"]
"""How firmly a value is tied to its label: quoted or assigned, after a colon, or in a sentence."""


class Credential(NamedTuple):
    start: int
    end: int
    kind: str
    certain: bool


_PLACEHOLDER = (
    r"(?i)^[<\[{(]|^\$[({a-z_]\w*+(?:[^\w]*+$|[ :/}])|^\$[({]|^%\w++%|^%[s(]|\.\.\.|…|\*\*\*|•••|xxxx|^x++$"
    r"|redacted|placeholder|changeme|example|(?<![a-z])(?:your|dummy|masked|removed|here)(?![a-z\d])"
    r"|^your|^(?:my|the|new|old)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|(?:api[_-]?)?key)$"
)
_REFERENCE = (
    r"^(?:~|\.{1,2})[/\\]|^/[\w.-]++(?:/|$)(?![\w/+]{24})|^[A-Za-z]:\\|^[a-z][a-z0-9+]{1,15}://"  # a place
    r"|^\.[a-z]++(?:[./]|$)|\.(?:md|txt|json|ya?ml|toml|env|pem|key|pub|conf|cfg|ini|sh|py|[jt]s|gpg|kdbx)$"
    r"|^[a-z_.-]++(?:/[a-z_.-]*+)++$|^[\w.+-]++@[a-z-]++(?:\.[a-z]{2,}+)++$"
    r"|^[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++$|^(?:env|file|op|vault|keychain|secrets?)[:.]"  # a variable
    r"|^[A-Za-z_]++(?:\.[A-Za-z_]\w*+)++$|^--?[a-z-]++$|^[a-z_]*_pass(?:word)?$"  # code
    r"|^(?:[A-Za-z_][a-z_]++|[a-z]\w*+(?:\.\w++)++)[(\[](?:$|['\")]|[A-Za-z_][a-z_]{2})"  # a call or a type
    r"|^(?:Read|Get|New|ConvertTo)-[A-Z][a-z]|^![a-z]++$"  # a command
    r"|^(?:[A-Za-z_]\w*+(?:\.|::))++[a-z_A-Z]{3,}+\("  # a method
    r"|^\d{4}-\d\d-\d\d|^v?\d++(?:\.\d++)++$|^0x[0-9a-fA-F]{40}$"  # a date, a version, a public address
)
_AMOUNT = r"(?i)[~≈]?\d[\d,.]*+(?:[-–/+]\d[\d,.]*+)?[-+]?(?:[km%]|chars?|characters?|digits?|days?|bits?)?\+?"
_COMMIT = r"[0-9a-f]{7,12}"
_NAME_PART = r"[A-Z]?[a-z]++\d{0,4}|[A-Z]++\d{0,4}|\d{1,8}[a-zA-Z]{0,2}|(?:[A-Z]?[a-z]{2,}+){2,6}|"
# What people write after "Password:" when they do not write the password.
_REMARKS = (
    "none null true false empty blank unset same default unknown hidden required optional unchanged "
    "secure private correct incorrect wrong invalid valid missing needed disabled enabled changed reset "
    "rotated expired configured stored saved provided updated generated encrypted pending todo done "
    "string text manual prompt auth login keychain vault bitwarden vaultwarden 1password keepass keepassxc "
    "lastpass bcrypt argon2 argon2id sha256 scrypt geen onbekend verplicht gewijzigd hetzelfde ingesteld"
)


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value) is not None


def looks_random(value: str) -> bool:
    """Unlike words and numbers joined into a name, such as `sk-learn-upgrade-notes-2026`."""
    parts = re.split(r"[-_./:+=]", value[:200])
    if len(parts) == 1 and len(value) >= 16 and not value.isalpha() and not value.isdigit():
        return sum(a.isdigit() != b.isdigit() for a, b in pairwise(value[:200])) >= 2 or value.isupper()
    return not all(re.fullmatch(_NAME_PART, part) for part in parts)


def could_be_chosen(value: str) -> bool:
    """Whether a word has what people add to make a password: a digit or a symbol. `SHA-256` is a name."""
    if re.fullmatch(
        r"[A-Z]++-?\d{1,4}|[A-Z]{2}[a-z]++\d|[\d.:/-]*[.:/-][\d.:/-]*+|\d++[A-Za-z]{1,7}|[#@]\w++",
        value[:200],
    ):
        return False
    return len(value) >= 6 and value.isascii() and re.search(r"\d|[!@#$%^&*?].|\w!$", value) is not None


def looks_like_password(value: str) -> bool:
    """Whether it mixes letters, digits and symbols as no name does: not `OAuth2Client`, `8x7b` or a hash."""
    if not 7 <= len(value) <= 64 or not could_be_chosen(value) or not re.search("[a-z]", value):
        return False
    if re.search(r"[/=(\[{<]|\.[a-z]{2,}+(?![\d!])|@[\d.]{5}|@v?\d++\.|^[0-9a-f-]++$", value):
        return False
    if re.search(r"\w[!@#$%^&*?]", value.rstrip("?")) and re.search(r"\d", value):
        return re.search(r"[A-Za-z]{2}", value) is not None
    is_mixed = value != value.lower() and re.search(r"[A-Za-z]\d++[a-z]{2}", value)
    return bool(is_mixed or (len(value) <= 32 and re.search(r"[A-Za-z]\d++[A-Za-z]++\d++[A-Za-z]", value)))


def judge_password(value: str, setting: Setting, *, stands_alone: bool) -> bool | None:
    """None if it is no credential; otherwise whether that is certain."""
    if len(value) < 4 or _stands_in(value) or value.lower() in _REMARKS.split():
        return None
    if value.isdigit():
        return None if setting == "prose" and len(value) < 6 else setting != "prose"
    if re.fullmatch(_AMOUNT, value) or not any(map(str.isalnum, value)) or re.search("[×→≥≤]", value):
        return None
    if re.fullmatch(r"[^\W\d]++(?:[-/' ][^\W\d]++)*+", value) and not (
        value.isascii() and looks_random(value)
    ):
        # Plain words are a password only where nothing else could be meant.
        if setting == "prose" or not value.isascii():
            return None
        return False if setting == "code" or (stands_alone and len(value) >= 6) else None
    return None if setting == "prose" and len(value) < 6 else True


def judge_pin(value: str, setting: Setting) -> bool | None:
    """Like `judge_password`. In a sentence, what reads as a year is taken for one."""
    if not re.fullmatch(r"[0-9]{4,8}", value) or (setting == "prose" and re.fullmatch(r"20[0-3]\d", value)):
        return None
    return setting != "prose"


def judge_token(value: str, setting: Setting, *, named: bool) -> bool | None:
    """Like `judge_password`. `named` is for labels such as "API key", which can mean nothing else."""
    if len(value) < (8 if named else 12) or _stands_in(value) or not value.isascii():
        return None
    if not re.fullmatch(r"[\w.+/=:~!@#$%^&*|-]++", value) or re.fullmatch(_AMOUNT, value):
        return None
    if re.fullmatch(_COMMIT, value) and not (named and setting == "code"):
        return None
    if looks_random(value):
        return named or setting != "prose" or len(value) >= 16
    return False if named and setting != "prose" and any(map(str.isdigit, value)) else None


def _stands_in(value: str) -> bool:
    return is_placeholder(value) or re.search(_REFERENCE, value) is not None
