"""Whether an entry says that a thing which it names is in the repository now."""

import posixpath
import re
from datetime import date

from curator.text.clauses import analyse, title
from curator.text.plain import PROMOTION_TAG, plain
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

_UNSAID = re.compile(rf"~~[^~]{{1,500}}~~|<!--.{{0,500}}?-->|{PROMOTION_TAG.pattern}")
_KNOWN_GONE = frozenset({"removed", "change"})
_NOT_HERE = frozenset({"plan", "past", "negation"})
_ARROW = re.compile(r"→|[-=]>")
_LEAD = re.compile(r"[\s|*_`\[+-]*(?:\d{1,3}\.[\s*`]+)?")
_JUST_BEFORE = 40
_PLACEHOLDER = re.compile(
    r"(?<![A-Za-z])(?i:foo|bar|baz|xxx+|xyz|my|your|some|example|sample|path/to)(?![a-z])|[<>{}*]|\.\.\.|…"
    r"|[/_](?:FILE|NAME|FILENAME|N{2,4}|X{1,2})[./_-]"
)
_CROSSED_OUT = re.compile(
    r"[❌✗✘🚫⛔]|(?:^\W*|(?:#|//) *)(?:bad|wrong|incorrect|don't|do not|never)\b", re.IGNORECASE
)
_TICKED = re.compile(r"[✅✓✔]|\b(?:good|right|correct|instead)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;][*_)]*\s|\n\s*\n|\|")
_SUCCEEDED = re.compile(
    r"\b(?:replaces|supersedes|successor (?:of|to))(?: the)?(?: old| former)?[ `*\[]+$", re.IGNORECASE
)
_ELSEWHERE = re.compile(r"\b(?:upstream|(?:in|from) the [\w`-]+ repo(?:sitory)?)\b", re.IGNORECASE)
_STORY = re.compile(
    r"^[\s*_+-]*(?:fixed|reverted|debugged|investigated) (?:an?|the)\b"
    r"|\b(?:was|were) (?:caused|introduced|triggered|traced)\b|\b(?:came from|broke|crashed)\b",
    re.IGNORECASE,
)


def is_unasserted(entry: Entry, start: int, name: str) -> bool:
    """The name at this offset of the entry's text is hypothetical, an example, denied or called gone."""
    lead, rest = sentence_around(entry, start)
    if "removed" in title(entry.context).kinds or _STORY.search(lead + rest) or _SUCCEEDED.search(lead):
        return True
    line_start = entry.text.rfind("\n", 0, start) + 1
    if entry.form == "code":
        text, before = plain(entry.text[line_start:].partition("\n")[0]), entry.text[line_start:start]
    else:
        text, before = entry.body, entry.text[:start]
    places = [match.start() for match in re.finditer(re.escape(name), text)] or [0]
    at = places[min(before.count(name), len(places) - 1)]
    if _ARROW.match(entry.text[start + len(name) :].lstrip("`*() ")):
        return True
    near = (
        cue
        for cue in analyse(text).clause_at(at).cues
        # What an arrow points to is the present state.
        if not at <= cue.start < at + len(name) and not (cue.start < at and _ARROW.match(text, cue.start))
    )
    return any(
        cue.kinds & _KNOWN_GONE or (0 <= at - cue.end <= _JUST_BEFORE and cue.kinds & _NOT_HERE)
        for cue in near
    )


def is_counterexample(entry: Entry, start: int) -> bool:
    """It is marked as what not to do, on its line or in the comment above it."""
    *above, before = entry.text[:start].split("\n")
    line = before + entry.text[start:].partition("\n")[0]
    if entry.form == "code" and above and above[-1].lstrip().startswith(("#", "//")):
        line = f"{above[-1]} {line}"
    return bool(_CROSSED_OUT.search(line)) and not _TICKED.search(line)


def is_of_another_project(entry: Entry, start: int) -> bool:
    return bool(_ELSEWHERE.search("".join(sentence_around(entry, start))))


def sentence_around(entry: Entry, start: int) -> tuple[str, str]:
    """Its sentence or cell up to this offset, and from there on. In a code block, its line."""
    before, after = entry.text[:start], entry.text[start:]
    if entry.form == "code":
        return before.rpartition("\n")[2], after.partition("\n")[0]
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after, maxsplit=1)[0]


def is_placeholder(name: str) -> bool:
    """Such as `my-script`, `path/to/file` or `<name>`."""
    return bool(_PLACEHOLDER.search(name))


def is_subject(entry: Entry, start: int) -> bool:
    """What stands at this offset opens its entry, or its line of a code block."""
    opening = entry.text.rfind("\n", 0, start) + 1 if entry.form == "code" else 0
    return bool(_LEAD.fullmatch(entry.text, opening, start))


def is_history(claim: Claim) -> bool:
    """It tells what happened on a day, and stays true when the repository moves on."""
    return claim.kind == "event" and claim.dated is not None


def is_named_after(claim: Claim, name: str, day: date) -> bool:
    """The entry took up the name after that day. An edit of its other words does not count."""
    if claim.lineage.weak or claim.written <= day:
        return False
    return not any(each.day <= day and name in each.text for each in claim.lineage.revisions)


def said(entry: Entry) -> str:
    """The entry's text, with blanks for what is struck out or commented out."""
    return _UNSAID.sub(lambda match: " " * len(match[0]), entry.text)


def around(entry: Entry, start: int) -> str:
    """The text that speaks of what stands at this offset: in a code block its line, else the entry."""
    if entry.form != "code":
        return entry.text
    return entry.text[entry.text.rfind("\n", 0, start) + 1 :].partition("\n")[0]


def folder_of(entry: Entry) -> str:
    """Of the entry's file, from the root; empty for the root and for a file outside it."""
    return "" if entry.file.startswith(("~/", "/", "../")) else posixpath.dirname(entry.file)
