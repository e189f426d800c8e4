"""Markdown lines as the words that they say."""

import re

from curator.text.hidden import without_hidden
from curator.text.remarks import without_remarks

_LINE_BREAK = re.compile(r"\r\n|\r|\n")
LINE_MARKER = re.compile(r"(?m)^[ \t]*(?:>[ \t]?){0,8}(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]+)?")
_LINK = re.compile(r"!?\[([^\[\]\n]{1,200})\]\(([^()\s]{1,500})\)")
_STRUCK = re.compile(r"~~[^~]{1,500}~~")
# The mark leads, which lets the engine skip to it.
_EMPHASIS = re.compile(r"[*_`](?:(?<=\*)\*+|(?<=`)`*|(?<![\w/.*-].)(?=[^\s*_./])|(?<=[^\s/*_-].)(?![\w.*/]))")
PROMOTION_TAG = re.compile(r"\[score=[\d.]{1,8} [^\[\]\n]{0,400}\]")
_LOOKALIKES = {"\u2010": "-", "\u2011": "-", "\u2019": "'", "\ufe0f": ""}


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, break only where an editor and git do."""
    return _LINE_BREAK.split(text) if "\r" in text else text.split("\n")


def plain(markdown: str) -> str:
    """One line without list markers, emphasis, comments, tags, hidden text or struck-out words."""
    text = markdown if markdown.isascii() else without_hidden(markdown)
    text = without_remarks(text) if "[" in text else text
    if "\n" in text:
        text = LINE_MARKER.sub("", text)
    elif marker := LINE_MARKER.match(text):
        text = text[marker.end() :]
    if "<!--" in text:
        text = _without_comments(text)
    if "[" in text:
        text = _LINK.sub(r"\1 (\2)", PROMOTION_TAG.sub("", text))
    if "~~" in text:
        text = _STRUCK.sub("", text)
    if "*" in text or "`" in text or "_" in text:
        text = _EMPHASIS.sub("", text)
    if not text.isascii():
        for lookalike, usual in _LOOKALIKES.items():
            text = text.replace(lookalike, usual)
    # Of all white space, only the plain space is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else f"<!--{part}" for part in rest)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
