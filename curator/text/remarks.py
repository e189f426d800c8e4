"""What curator itself writes into a view of a file. Standard library only: hooks import this."""

import re

LEFT_OUT = "Left out"
_OPENING = "[curator"
_REMARK = re.compile(r" ?\[curator(?: \d{4}-\d\d-\d\d)?: [^\[\]\n]{1,2000}\]")
_UNBRACKETED = str.maketrans("[]", "()")


def remark(words: str, day: str = "") -> str:
    """On one line, in a form that quoted text cannot close and that is known again in a file."""
    return f"{_OPENING}{f' {day}' if day else ''}: {' '.join(words.translate(_UNBRACKETED).split())}]"


def remarks_in(text: str) -> list[str]:
    return _REMARK.findall(text) if _OPENING in text else []


def without_remarks(text: str) -> str:
    """Line numbers are kept."""
    return _REMARK.sub("", text) if _OPENING in text else text


def is_remark(line: str) -> bool:
    return _OPENING in line and bool(_REMARK.fullmatch(line.strip()))
