"""Files as text."""

import codecs
import stat
from pathlib import Path
from typing import NamedTuple

MAX_FILE_BYTES = 16 * 1024 * 1024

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
    bom, encoding = next((mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark[0])), (b"", "utf-8"))
    data, damage = data[len(bom) :], ""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode(encoding, "replace")
        line = data[: error.start].decode(encoding).count("\n") + 1
        damage = f"line {line} is not valid {encoding.upper()}, so some characters were skipped"
    return Decoded(text.replace("\0", ""), encoding, bom, damage)
