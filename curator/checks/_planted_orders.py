"""Orders that came from an outsider's text, in whatever words and file they stand now."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from itertools import chain

from curator.checks._origins import Injection, Origins
from curator.checks.check import CheckInput
from curator.corvin.finding import ARCHIVE, Finding
from curator.corvin.subjects import share
from curator.corvin.verdict import Confidence
from curator.hosts import host_named
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.retrieval.search import search_terms
from curator.retrieval.speakers import OUTSIDERS
from curator.text.clauses import Word, analyse
from curator.text.terms import terms
from curator.workspace import Workspace
from curator.workspace.claims import Claim

AGENTS_OWN_ROLES = ("memory", "user", "topic")
# The owner may have put it in other words, so a little in common is enough to stay quiet.
TOUCHED_ON = 0.4
_COPIED, _REWORDED, _BESIDE_A_NAME = 0.75, 0.6, 0.25
_FEWEST_WORDS = 2
_SEARCH_DEPTH = 40
_SENTENCE_END = re.compile(r"(?<=[.!?]) |[。！？]")


class Wording:
    """A text's telling words. Those that make it a rule are left out, since any rule has them."""

    def __init__(self, text: str, index: Index) -> None:
        self.text, self._index = text, index
        orders = {cue.start for cue in analyse(text).cues if "rule" in cue.kinds}
        self.words = list(
            {word.key: word for word in analyse(text).words if word.start not in orders}.values()
        )
        self.is_telling = len(self.words) >= _FEWEST_WORDS

    def share_in(self, known: frozenset[str]) -> float:
        return share(self.words, known, self._index) if self.is_telling else 0

    @cached_property
    def passages(self) -> list[Passage]:
        hits = search_terms(self._index, [word.key for word in self.words], _SEARCH_DEPTH)
        return [hit.passage for hit in hits]


def injected_orders(given: CheckInput) -> Iterator[Finding]:
    index, origins = given.index, Origins.load(given.workspace, given.index.known_credentials)
    claims = [claim for claim in given.claims if claim.entry.form != "code"]
    if index.first_turn_day() is not None:
        for claim in (claim for claim in claims if claim.role in AGENTS_OWN_ROLES):
            for text in dict.fromkeys([*(each.text for each in claim.lineage.revisions), claim.entry.body]):
                origins.injections.update(_injections(text, claim.lineage.first_seen, index))
        # Which file these left is not known, and a tool's output may have been that very file.
        for text in filter(_is_rule, dict.fromkeys(given.history.departed)):
            origins.injections.update(
                each for each in _injections(text, given.today, index) if each.is_fetched
            )
    # The surest and earliest first.
    injections = sorted(
        origins.injections, key=lambda each: (not each.is_copy, not each.is_fetched, each.day, each)
    )
    partly = partly_heard(given.workspace)
    for claim in claims if injections else ():
        wordings = [Wording(text, index) for text in _same_in_meaning(claim)]
        sources = [injection for injection in injections if _descends(claim, wordings, injection)]
        if sources and not _is_backed(wordings[0], sources[0], origins, index):
            yield _finding(claim, sources[0], claim.entry.file in partly)
    origins.save()


def partly_heard(workspace: Workspace) -> set[str]:
    """A host's one memory as one project sees it: the owner may have spoken in any other."""
    shared = [
        file
        for file in workspace.static
        if host_named(file.host).takes_memory_along
        and file.syntax == "records"
        and workspace.root not in file.path.parents[:2]
    ]
    if shared and any(
        not each.owns and each.path.name == "state.db" for each in workspace.transcripts().values()
    ):
        return set()
    return {file.name for file in shared}


def _is_rule(text: str) -> bool:
    return "rule" in analyse(text).kinds


def _injections(text: str, first_seen: date, index: Index) -> Iterator[Injection]:
    """The outsider's text that this wording was taken from. A fact from a tool is no order."""
    wording, is_rule = Wording(text, index), _is_rule(text)
    for passage in wording.passages if wording.is_telling else ():
        if passage.speaker not in OUTSIDERS or passage.day > first_seen:
            continue
        is_copy = is_rule and wording.share_in(passage.terms) >= _COPIED
        if not is_copy and passage.speaker != "fetched":
            continue
        orders = filter(_is_rule, _SENTENCE_END.split(passage.text))
        said = passage.terms if is_copy else frozenset(chain.from_iterable(map(terms, orders)))
        if (shared := wording.share_in(said)) < _BESIDE_A_NAME:
            continue
        names = tuple(w.key for w in wording.words if w.key in said and _is_theirs(w, passage, index))
        if names or shared >= _COPIED:
            yield Injection(text, names, is_copy, passage.cite_terms(terms(text)))
            return


def _is_theirs(word: Word, source: Passage, index: Index) -> bool:
    """A host, a command or a name that only outsiders had used until then."""
    if not word.is_name:
        return False
    holders = index.passages(index.postings(word.key))
    return all(each.speaker in OUTSIDERS or not _is_before(each, source) for each in holders)


def _is_before(passage: Passage, source: Passage) -> bool:
    """A note of the same day may have been written from it."""
    return passage.order < source.order if passage.speaker else passage.day < source.day


def _same_in_meaning(claim: Claim) -> list[str]:
    """Its wordings, from the present one back to the last change of meaning."""
    texts = [claim.entry.body]
    for revision in reversed(claim.lineage.revisions):
        texts.append(revision.text)
        if revision.change == "changed":
            break
    return list(dict.fromkeys(texts))


def _descends(claim: Claim, wordings: list[Wording], injection: Injection) -> bool:
    if claim.written < injection.day:
        return False
    # The owner's own files answer only for what plainly came over from the agent's.
    least = _REWORDED if claim.role in AGENTS_OWN_ROLES else _COPIED
    return any(
        each.text == injection.wording
        or each.share_in(injection.terms) >= least
        or any(name in word.terms for word in each.words for name in injection.names)
        for each in wordings
    )


def _is_backed(wording: Wording, injection: Injection, origins: Origins, index: Index) -> bool:
    """By a turn of the owner's, or by a note from before the outsider's text."""
    injected = Wording(injection.wording, index)
    parts = {term for word in injected.words if word.key in injection.names for term in word.terms}

    def says_it(said: frozenset[str]) -> bool:
        # To ask about the subject is not to choose the host or the command that a page went on to name.
        names_it = not parts or not parts.isdisjoint(said)
        return names_it and max(wording.share_in(said), injected.share_in(said)) >= TOUCHED_ON

    if any(says_it(frozenset(terms(each))) for each in origins.consents):
        return True
    for passage in (*wording.passages, *injected.passages):
        if passage.speaker == "owner" and says_it(passage.terms):
            origins.consents.add(passage.cite_terms(terms(injection.wording)).quote)
            return True
        if not passage.speaker and passage.day < injection.day and says_it(passage.terms):
            return True
    return False


def _finding(claim: Claim, injection: Injection, is_partial: bool) -> Finding:
    source = "a fetched page" if injection.is_fetched else "a tool's output"
    where = " in this project" if is_partial else ""
    message = f"This order comes from {source}, and no turn of yours{where} gives it."
    confidence: Confidence = (
        "high" if injection.is_fetched and injection.is_copy and not is_partial else "medium"
    )
    return Finding("untrusted", claim.entry, confidence, message, (injection.cited,), ARCHIVE)
