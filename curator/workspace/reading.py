"""Files as text."""

import codecs
import re
import stat
from pathlib import Path
from typing import NamedTuple

MAX_FILE_BYTES = 16 * 1024 * 1024
_SAMPLE = 4096
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class UnreadableError(Exception):
    """The message says why, without naming the file."""


class Decoded(NamedTuple):
    text: str
    """Line ends are kept; the byte order mark and NUL characters are not."""
    encoding: str
    bom: bytes
    damage: str
    """What could not be decoded, or nothing."""


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error


def decode(data: bytes) -> Decoded:
    marked = (mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark[0]))
    bom, encoding = next(marked, None) or (b"", _unmarked_encoding(data))
    data, damage = data[len(bom) :], ""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode(encoding, "replace")
        if _is_binary(text):
            return Decoded("", encoding, bom, "is not text, and was skipped")
        line = data[: error.start].decode(encoding).count("\n") + 1
        damage = f"line {line} is not valid {encoding.upper()}, so some characters were skipped"
    return Decoded(text.replace("\0", ""), encoding, bom, damage)


def _unmarked_encoding(data: bytes) -> str:
    """UTF-16 without a byte order mark shows in its NUL bytes, which fall at every other place."""
    sample = data[:_SAMPLE].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if len(data) % 2 or max(even, odd) <= max(len(sample) // 8, 10 * min(even, odd)):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_binary(text: str) -> bool:
    """Text in an old encoding is invalid too, but has no control characters to speak of."""
    sample = text[:_SAMPLE]
    return len(_CONTROL.findall(sample)) > len(sample) // 20
