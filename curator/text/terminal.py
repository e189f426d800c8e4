"""Keep a user's text from acting on the terminal that shows it."""

import re

# Control codes, direction overrides, line separators, and the bytes of a file name that is not UTF-8.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out, as `\\x1b`, what a terminal would obey. Tabs and line feeds stay.

    Markup is not escaped: put the result in a `rich.text.Text`, never in a markup string.
    """
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_line(text: str) -> str:
    """The same for a file name or a message, which must not start a line of its own."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")
