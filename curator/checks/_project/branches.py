"""Branches that an entry calls open, and that git has merged."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

from curator.checks._faults import Fault
from curator.checks._mentions import is_placeholder
from curator.checks._project.manifests import Manifests
from curator.workspace.claims import Claim

_OPEN = re.compile(
    r"\b(?:(?:not|n't)(?: yet| been| yet been)? (?:merged|landed)|unmerged|pre-merge|in[ -]progress|wip"
    r"|(?:awaiting|pending|waiting (?:for|on)|ready (?:for|to)|needs) (?:merge|review)|(?:in|under) review"
    r"|(?:open|draft) (?:PR|pull request)|(?:PR|pull request)(?: #\d+)?(?: is)?(?: still)? open"
    r"|(?:current|active) branch|working on)\b",
    re.IGNORECASE,
)
_MERGED = re.compile(r"\b(?:merged|landed|shipped|was|were|e\.g|example)\b", re.IGNORECASE)
_NAME = r"\w(?:[\w./-]*\w)?"
_BRANCH = re.compile(rf"(?i:\bbranch)[ :*`]+({_NAME})|`({_NAME})`(?= branch)|(?<![\w./-])(\w[\w-]*/{_NAME})")
_SENTENCE = re.compile(r"(?:[^.;!?]|[.;!?](?![\s*]))+")
_MERGE_SUBJECT = re.compile(
    r"Merge (?:pull request \S+ from (\S+)|(?:remote-tracking )?branch '([^']+)'(?! of ))|Merged in (\S+)"
)
_SQUASH_SUBJECT = re.compile(r"(.*) \(#(\d+)\)")
_PULL_REQUEST = re.compile(r"\b(?:PR|pull request) ?#(\d+)", re.IGNORECASE)
_LASTING = re.compile(r"main|master|trunk|dev|develop|development|next|staging|production|stable|release.*")
_MOST_SQUASHES = 200


class _Merge(NamedTuple):
    commit: str
    day: date


class Branches:
    def __init__(self, manifests: Manifests) -> None:
        self._git = manifests.git
        self._merge_of = cache(self._find_merge)

    def merged(self, claim: Claim) -> Iterator[Fault]:
        text = claim.entry.text
        if claim.entry.form == "code" or not _OPEN.search(text) or _MERGED.search(_OPEN.sub("", text)):
            return
        for sentence in _SENTENCE.finditer(text):
            for match in _BRANCH.finditer(text, *sentence.span()) if _OPEN.search(sentence[0]) else ():
                group = match.lastindex or 0
                name = match[group].removeprefix("origin/")
                requests = _PULL_REQUEST.findall(sentence[0])
                is_one = (
                    len(requests) == 1 and "branch" in sentence[0].lower() and "/" in name and "." not in name
                )
                is_short_lived = not _LASTING.fullmatch(name) and not is_placeholder(name)
                if not is_short_lived or not (merge := self._merge_of(name, requests[0] if is_one else "")):
                    continue
                # A name can be used again after its merge.
                if claim.written <= merge.day or claim.lineage.weak:
                    message = f"The branch {name} was merged on {merge.day} (commit {merge.commit})."
                    is_sure = claim.written < merge.day and not claim.lineage.weak
                    yield Fault(
                        claim.entry, match.start(group), name, "high" if is_sure else "medium", message
                    )

    @cached_property
    def _tips(self) -> dict[str, str]:
        rows = self._git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
        return dict(row.split(" ") for row in rows.split("\n") if row)

    @cached_property
    def _trunks(self) -> list[str]:
        """The local one and the remote one, either of which may be ahead."""
        names = ("remotes/origin/HEAD", "remotes/origin/main", "heads/main")
        for each in (names, ("remotes/origin/master", "heads/master")):
            if tips := [self._tips[f"refs/{name}"] for name in each if f"refs/{name}" in self._tips]:
                return tips
        return ["HEAD"]

    @cached_property
    def _named_merges(self) -> list[tuple[str, _Merge]]:
        """Newest first. A squash keeps such a subject too, as does a merge at a shallow clone's edge."""
        merges = []
        for row in self._git("log", "--grep=^Merge", "--format=%h %cs %s", *self._trunks, "--").split("\n"):
            if row and (match := _MERGE_SUBJECT.match(row.split(" ", 2)[2])):
                name = match[match.lastindex or 0].removeprefix("origin/")
                merges.append((name, _merge(row)))
                if match[1]:
                    # GitHub puts the owner first.
                    merges.append((name.partition("/")[2], _merge(row)))
        return merges

    @cached_property
    def _requests(self) -> dict[str, _Merge]:
        """Squashed pull requests, by number and by title. GitHub's default title is the branch's name."""
        merges = {}
        log = self._git("log", "--reverse", "-F", "--grep= (#", "--format=%h %cs %s", *self._trunks, "--")
        for row in log.split("\n"):
            if row and (match := _SQUASH_SUBJECT.fullmatch(row.split(" ", 2)[2])):
                merges[f"#{match[2]}"] = merges[match[1].lower()] = _merge(row)
        return merges

    def _find_merge(self, name: str, request: str) -> _Merge | None:
        is_named = re.compile(rf"refs/(?:heads|remotes/[^/]+)/{re.escape(name)}").fullmatch
        named = next((merge for each, merge in self._named_merges if each == name), None)
        tips = {tip for ref, tip in self._tips.items() if is_named(ref)}
        merges = [self._squash(tip) if self._is_ahead(tip) else named or self._joining(tip) for tip in tips]
        if tips:
            return merges[0] if all(merges) else None
        title = re.sub("[-_]", " ", name.lower()) if "/" in name else ""
        return named or self._requests.get(f"#{request}") or (self._requests.get(title) if title else None)

    def _is_ahead(self, tip: str) -> bool:
        return self._git("rev-list", "--count", tip, "--not", *self._trunks, "--").strip() != "0"

    def _joining(self, tip: str) -> _Merge | None:
        """A tip on the trunk's own line proves nothing, since a new branch starts there."""
        rows = self._git("log", "--merges", "--first-parent", "--format=%h %cs %P", *self._trunks, f"^{tip}")
        return next((_merge(row) for row in rows.splitlines() if tip in row.split()[3:]), None)

    def _squash(self, tip: str) -> _Merge | None:
        """The commit of the trunk that makes the same change as the whole branch."""
        if not (base := self._git("merge-base", tip, *self._trunks).strip()):
            return None
        as_stored = ("-p", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color")
        wanted = self._git("patch-id", "--stable", given=self._git("diff", *as_stored, base, tip)).split()[:1]
        files = self._git("diff-tree", "-r", "-z", "--name-only", base, tip).split("\0")
        log = ("log", *as_stored, "--full-diff", f"-n{_MOST_SQUASHES}", "--format=commit %H", *self._trunks)
        patches = self._git(*log, f"^{base}", "--", f":(top,literal){files[0]}") if wanted else ""
        for row in self._git("patch-id", "--stable", given=patches).splitlines():
            if row.split()[:1] == wanted and (
                found := self._git("log", "-1", "--format=%h %cs", row.split()[1])
            ):
                return _merge(found)
        return None


def _merge(row: str) -> _Merge:
    commit, day = row.split()[:2]
    return _Merge(commit, date.fromisoformat(day))
