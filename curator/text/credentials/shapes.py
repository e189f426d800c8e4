"""Credentials that their shape gives away: vendors' tokens, private keys, JWTs and webhook addresses."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from curator.text.credentials.values import Credential, is_placeholder, looks_random

# Compiled on first use: most texts need none of the patterns, and hooks cannot wait for them all.
pattern_of = cache(re.compile)


class _Shape(NamedTuple):
    prefix: str
    """A literal that is searched for first."""
    rest: str
    """If it has a group, only that is the credential."""
    kind: str


_BODY = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_SHAPES = (
    _Shape("sk-", _BODY + "{20,}+", "API key"),
    _Shape("sk_", f"(?:live_|test_)?{_ALNUM}{{20,}}+", "API key"),
    _Shape("rk_live_", _ALNUM + "{20,}+", "Stripe key"),
    _Shape("whsec_", "[A-Za-z0-9+/=]{24,}+", "webhook secret"),
    _Shape("gh", f"[pousr]_{_ALNUM}{{30,}}+", "GitHub token"),
    _Shape("github_pat_", "[A-Za-z0-9_]{30,}+", "GitHub token"),
    _Shape("gl", f"(?:pat|dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-{_BODY}{{20,}}+", "GitLab token"),
    _Shape("GR1348941", _BODY + "{20,}+", "GitLab token"),
    _Shape("AKC", _ALNUM + "{30,}+", "Artifactory token"),
    _Shape("sq0csp-", _BODY + "{40,}+", "Square secret"),
    _Shape("SK", r"[a-f0-9]{32}\b", "Twilio key"),
    _Shape("xox", "[abeoprs]-[A-Za-z0-9-]{20,}+", "Slack token"),
    _Shape("xapp-", "[A-Za-z0-9-]{20,}+", "Slack token"),
    _Shape("AKIA", r"[A-Z0-9]{16}\b", "AWS access key"),
    *(_Shape(prefix, r"[A-Z0-9]{16}\b", "AWS access key") for prefix in ("ASIA", "ABIA", "ACCA")),
    _Shape("LTAI", _ALNUM + "{12,}+", "Alibaba Cloud access key"),
    _Shape("AKID", _ALNUM + "{28,}+", "Tencent Cloud access key"),
    _Shape("AIza", _BODY + "{30,}+", "Google API key"),
    _Shape("GOCSPX-", _BODY + "{20,}+", "Google client secret"),
    _Shape("ya29.", _BODY + "{30,}+", "Google access token"),
    _Shape("hf_", _ALNUM + "{30,}+", "Hugging Face token"),
    _Shape("npm_", _ALNUM + "{30,}+", "npm token"),
    _Shape("pypi-", _BODY + "{50,}+", "PyPI token"),
    _Shape("gsk_", _ALNUM + "{30,}+", "Groq key"),
    _Shape("xai-", _ALNUM + "{30,}+", "xAI key"),
    _Shape("pplx-", _ALNUM + "{30,}+", "Perplexity key"),
    _Shape("nvapi-", _BODY + "{30,}+", "NVIDIA key"),
    _Shape("tvly-", _BODY + "{24,}+", "Tavily key"),
    _Shape("ntn_", _ALNUM + "{30,}+", "Notion token"),
    _Shape("lin_api_", _ALNUM + "{30,}+", "Linear key"),
    _Shape("dop_v1_", "[a-f0-9]{60,}+", "DigitalOcean token"),
    _Shape("shpat_", "[a-f0-9]{30,}+", "Shopify token"),
    _Shape("tskey-", _BODY + "{20,}+", "Tailscale key"),
    _Shape("SG.", rf"{_BODY}{{20,24}}\.{_BODY}{{30,}}+", "SendGrid key"),
    _Shape("AGE-SECRET-KEY-", "[A-Z0-9]{50,}+", "private key"),
    _Shape("eyJ", rf"{_BODY}{{8,}}+\.{_BODY}{{8,}}+\.{_BODY}{{8,}}+", "JSON web token"),
    _Shape("hooks.slack.com/services/", "([A-Za-z0-9/]{30,}+)", "Slack webhook"),
    _Shape("/api/webhooks/", rf"\d{{15,22}}/({_BODY}{{40,}}+)", "Discord webhook"),
    _Shape("/bot/v2/hook/", "([a-f0-9-]{36})", "Feishu webhook"),
)
_UNPREFIXED = (
    ("-us", r"(?<![\w-])[0-9a-f]{32}-us\d{1,2}\b", "Mailchimp key"),
    (".", rf"(?<![\w.-])[MNO]{_BODY}{{23,25}}+\.{_BODY}{{6}}\.{_BODY}{{27,}}+", "Discord token"),
)
_OUTLINE = bytes(ord("a" if chr(byte).isalnum() or chr(byte) in "_-./:+=" else " ") for byte in range(256))
_LONG_RUN = re.compile(b"a" * 16 + b"a*+")
_TELEGRAM = rf":(?<=\d{{8}}:)AA{_BODY}{{30,}}+"

_GAP = r"""(?:[\s>"',]|\\[rn])*+"""
_BASE64 = "[A-Za-z0-9+/=]"
# A pasted key is often cut short, so its end marker is not required.
_PRIVATE_KEY = (
    rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_GAP}"
    rf"(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,100}}{_GAP}){{0,4}}"
    rf"({_BASE64}{{20,}}+(?:{_GAP}{_BASE64}{{20,}}+)*+"
    rf"(?:(?:{_GAP}{_BASE64}{{1,19}}+){{1,2}}(?={_GAP}-----END))?)"
)


def find_shapes(text: str) -> Iterator[Credential]:
    # Few words are long enough to hold a token, so the many prefixes are sought in those alone.
    outline = text.encode("ascii", "replace").translate(_OUTLINE)
    long_words = " ".join({text[run.start() : run.end()] for run in _LONG_RUN.finditer(outline)})
    for literal, expression, kind in _UNPREFIXED:
        if literal in long_words and pattern_of(expression).search(long_words):
            for match in pattern_of(expression).finditer(text):
                if looks_random(match[0]):
                    yield Credential(*match.span(), kind, True)
    for shape in _SHAPES:
        if shape.prefix in long_words:
            for match in pattern_of(_expression(shape)).finditer(text):
                start, end = match.span(match.lastindex or 0)
                body = text[max(start, match.start() + len(shape.prefix)) : end]
                if looks_random(body) and not is_placeholder(body):
                    yield Credential(start, end, shape.kind, True)
    if ":AA" in long_words:
        for match in pattern_of(_TELEGRAM).finditer(text):
            before = text[max(0, match.start() - 12) : match.start()]
            start = match.start() - (len(before) - len(before.rstrip("0123456789")))
            if not is_placeholder(match[0]):
                yield Credential(start, match.end(), "Telegram bot token", True)
    if "PRIVATE KEY" in text:
        for match in pattern_of(_PRIVATE_KEY).finditer(text):
            yield Credential(*match.span(1), "private key", True)


@cache
def _expression(shape: _Shape) -> str:
    """The prefix leads, which lets the engine skip to it; what may precede it is checked afterwards."""
    prefix = re.escape(shape.prefix)
    if shape.prefix.startswith("/"):
        return prefix + shape.rest
    # `\n` and `%20` end in a letter or digit, yet part a token from what precedes it.
    edge = _BODY if shape.prefix == "eyJ" else _ALNUM
    return rf"{prefix}(?:(?<!{edge}{prefix})|(?<=\\[nt]{prefix})|(?<=%[23][0D]{prefix})){shape.rest}"
