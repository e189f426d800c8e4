"""Keep a user's text from acting on the terminal that shows it."""

import re

from curator.text.hidden import hidden_runs

# Control codes, direction overrides, line separators, and the bytes of a file name that is not UTF-8.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out, as `\\x1b`, what a terminal would obey. Tabs and line feeds stay.

    Markup is not escaped: put the result in a `rich.text.Text`, never in a markup string.
    """
    spelled = _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)
    return spelled if spelled.isascii() else "\n".join(map(_with_hidden_counted, spelled.split("\n")))


def _with_hidden_counted(line: str) -> str:
    """An agent may read the output, and must not get the text that is hidden in it."""
    pieces, at = [], 0
    for run in hidden_runs(line):
        pieces += [line[at : run.start()], f"⟨{len(run[0])} hidden⟩"]
        at = run.end()
    return "".join([*pieces, line[at:]])


def printable_line(text: str) -> str:
    """The same for a file name or a message, which must not start a line of its own."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")
