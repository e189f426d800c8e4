"""Files as text."""

import codecs
import stat
from pathlib import Path
from typing import NamedTuple

MAX_FILE_BYTES = 16 * 1024 * 1024
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


class UnreadableError(Exception):
    """The message says why, without naming the file."""


class Decoded(NamedTuple):
    text: str
    """Line ends are kept; the byte order mark and NUL characters are not."""
    encoding: str
    bom: bytes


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


def exact_text(data: bytes) -> str:
    """For what is checked or edited: UTF-8, or UTF-16 with its mark. Only the mark is left out."""
    bom, encoding = _mark_of(data)
    try:
        text = data[len(bom) :].decode(encoding)
    except UnicodeDecodeError as error:
        line = decode(data[: len(bom) + error.start]).text.count("\n") + 1
        raise UnreadableError(f"is not valid {encoding.upper()} at line {line}; save it as UTF-8") from error
    # Further down, NUL characters are what a crash leaves in a sound file.
    if "\0" in text.strip("\0").lstrip("\n").partition("\n")[0]:
        raise UnreadableError("has NUL bytes in line 1, like UTF-32 or unmarked UTF-16; save it as UTF-8")
    return text


def decode(data: bytes) -> Decoded:
    """For what cannot be refused, such as a past version. As in a host, an invalid byte becomes U+FFFD."""
    bom, encoding = _mark_of(data)
    return Decoded(data[len(bom) :].decode(encoding, "replace").replace("\0", ""), encoding, bom)


def _mark_of(data: bytes) -> tuple[bytes, str]:
    return next(mark for mark in _BYTE_ORDER_MARKS.items() if data.startswith(mark[0]))
