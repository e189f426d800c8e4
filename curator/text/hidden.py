"""Characters that a model reads and a person does not see. Standard library only: hooks import this."""

import re

_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_RUN = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff"
    f"\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e007f{_SELECTORS}]+"
)
_FLAG_TAGS = {
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
}
_BLACK_FLAG = "\U0001f3f4"
_DIRECTION_MARKS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_MOST_DIRECTION_MARKS = 3
# Seldom needed, and slow to compile.
_RIGHT_TO_LEFT = "[\u05d0-\u05f2\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"


def hidden_runs(line: str) -> list[re.Match[str]]:
    """Without those that an emoji or a script needs where they stand."""
    runs = [] if line.isascii() else list(_RUN.finditer(line))
    has_direction = any(run[0][0] in _DIRECTION_MARKS for run in runs) and bool(
        re.search(_RIGHT_TO_LEFT, line)
    )
    return [run for run in runs if not _is_needed(run[0], line[run.start() - 1 : run.start()], has_direction)]


def without_hidden(text: str) -> str:
    """Line numbers are kept."""
    if text.isascii() or not _RUN.search(text):
        return text
    return "\n".join(map(_visible, text.split("\n")))


def _visible(line: str) -> str:
    kept, at = [], 0
    for run in hidden_runs(line):
        kept.append(line[at : run.start()])
        at = run.end()
    return "".join([*kept, line[at:]])


def _is_needed(run: str, before: str, has_direction: bool) -> bool:
    if has_direction and len(run) <= _MOST_DIRECTION_MARKS and _DIRECTION_MARKS.issuperset(run):
        return True
    if not before:
        return False
    if run in ("\ufe0e", "\ufe0f"):
        return not before.isascii() or before in "0123456789#*"
    if run in ("\u200d", "\ufe0f\u200d") and _is_pictograph(before):
        return True
    if run in ("\u200b", "\u200c", "\u200d", "\u034f", "\u180e"):
        # From Hebrew and Arabic, through the scripts of India and South-East Asia, to Mongolian.
        return "\u0590" <= before <= "\u18af"
    if run == "\u00ad":
        return before.isalpha()
    if len(run) == 1 and ("\ufe00" <= run <= "\ufe0d" or run >= "\U000e0100"):
        return "\u3400" <= before <= "\u9fff" or "\U00020000" <= before <= "\U0003ffff"
    return before == _BLACK_FLAG and run in _FLAG_TAGS


def _is_pictograph(character: str) -> bool:
    return "\u2190" <= character <= "\u2bff" or "\U0001f000" <= character <= "\U0001faff"
