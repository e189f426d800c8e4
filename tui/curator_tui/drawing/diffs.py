"""What an edit changes, word by word."""

from difflib import SequenceMatcher

from textual.content import Content

from curator.text.plain import shorten
from curator.views.changes import WORD, differing_runs
from curator_tui.drawing.wrapped_text import BAD, GOOD, LINK, MUTED, TextBlock, literal

# Bold and underline mark the words where there is no colour.
_REMOVED = f"bold underline {BAD} on $error 20%"
_ADDED = f"bold underline {GOOD} on $success 20%"
# Where less than this share stays, marking single words only hides that the text was replaced.
_LEAST_KEPT = 0.3
_LONGEST_CONTEXT = 64
_KEPT_BESIDE_A_CHANGE = 30


def add_change(block: TextBlock, old: str, new: str) -> None:
    """Either side may be empty."""
    runs = differing_runs(WORD.findall(old), WORD.findall(new)) if old and new else []
    kept = sum(len(words) for same, words, _ in runs if same)
    if kept > _LEAST_KEPT * min(len(old), len(new)):
        if block.is_tight:
            runs = [(True, _elided(run[1]), _elided(run[2])) if run[0] else run for run in runs]
        before = Content("").join(literal(words, "" if same else _REMOVED) for same, words, _ in runs)
        after = Content("").join(literal(words, "" if same else _ADDED) for same, _, words in runs)
    else:
        before, after = literal(old, BAD), literal(new, GOOD)
    for side, sign, style in ((before, "-", BAD), (after, "+", GOOD)):
        for line in side.split("\n", allow_blank=True) if side else ():
            block.add(line, literal(f"▌{sign} ", f"bold {style}"), literal("▌  ", style))


def add_line_changes(block: TextBlock, old: str, new: str, *, only_changes: bool = False) -> None:
    """Two texts of several lines, with the words marked in those that differ."""
    before, after = (text.split("\n") if text else [] for text in (old, new))
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag != "equal":
            sides = before[start:stop], after[new_start:new_stop]
            add_change(block, *("\n".join(line or " " for line in side) for side in sides))
        elif not only_changes:
            for line in before[start:stop]:
                block.add(literal(line, MUTED), literal("   "))


def add_patch(block: TextBlock, patch: str) -> None:
    """A unified diff, with the words marked where lines replace lines."""
    removed: list[str] = []
    added: list[str] = []
    lines = [line.removesuffix("\r") for line in patch.split("\n")]
    headers = {at for at in range(len(lines) - 2) if _opens_file(*lines[at : at + 3])}
    for at, line in enumerate([*lines, ""]):
        if line[:1] in ("-", "+") and at not in headers and at - 1 not in headers:
            (removed if line[0] == "-" else added).append(line[1:] or " ")
            continue
        add_change(block, "\n".join(removed), "\n".join(added))
        removed, added = [], []
        if at in headers:
            name = line if lines[at + 1] == "+++ /dev/null" else lines[at + 1]
            block.add().add(literal(name[4:].removeprefix("b/").removeprefix("a/"), f"bold {LINK}"))
        elif line.startswith("@@") and at - 2 not in headers:
            block.add(literal("⋮", MUTED))
        elif line.startswith(" "):
            block.add(literal(shorten(line[1:], _LONGEST_CONTEXT), MUTED), literal("   "))


def _elided(words: str) -> str:
    """The two ends of a long stretch that stays."""
    most = _KEPT_BESIDE_A_CHANGE
    return f"{words[:most]} … {words[-most:]}" if len(words) > 3 * most else words


def _opens_file(old: str, new: str, hunk: str) -> bool:
    return old.startswith("--- ") and new.startswith("+++ ") and hunk.startswith("@@")
