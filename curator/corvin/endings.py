"""Notes that end what an entry says: its task is done, or its thing is gone."""

from collections.abc import Iterator

from curator.corvin.subjects import is_in, is_telling, known_terms, lacking, statements
from curator.corvin.verdict import Contradiction
from curator.retrieval.passage import Passage
from curator.retrieval.reader import IndexReader
from curator.text.clauses import analyse, title, within
from curator.text.terms import terms
from curator.workspace.claims import Claim

_SHORT = 6


def find_done(claim: Claim, passage: Passage, index: IndexReader) -> Iterator[Contradiction]:
    mine = analyse(claim.entry.body)
    if claim.kind not in ("plan", "state") or ("done" in mine.kinds and "open" not in mine.kinds):
        return
    first = next((clause for clause in mine.clauses if clause.words), mine.clauses[0])
    # The task is what the entry opens with. A reason or a remark may follow it.
    task = within(first.words, 0, mine.phrase(first, first.words[0].start)[1]) if first.words else []
    task = task if len(task) > 1 else first.words
    if len(task) < 2 or not any(is_telling(word, index) for word in task):
        return
    for statement in statements(passage, "done"):
        clause, known = statement.clause, known_terms(claim)
        said = frozenset(terms(statement.analysis.text[clause.start : clause.end]))
        # One word or value more on either side, and it is a step towards the task, or a like task.
        is_the_task = not lacking(task, said) and not lacking(statement.words, known)
        amounts = {v.key for v in within(clause.values, *statement.span) if v.kind not in ("date", "time")}
        if is_the_task and amounts <= mine.keys and "open" not in clause.kinds:
            yield Contradiction("closed", "medium", "A later note says that this is done.", statement.cite())


def find_removed(claim: Claim, passage: Passage, index: IndexReader) -> Iterator[Contradiction]:
    mine = analyse(claim.entry.body)
    above = title(claim.entry.context).kinds
    is_present = "removed" not in mine.kinds | above and not mine.clauses[0].kinds & {"negation", "past"}
    if not is_present or claim.kind == "plan" or len(mine.words) < 2:
        return
    # What the entry is about: its label or opening, or any word of a short one.
    opening = mine.label or mine.words[: None if len(mine.words) <= _SHORT else 2]
    own = frozenset(term for word in opening for term in terms(word.text))
    for statement in statements(passage, "removed"):
        # A remark in brackets is about what stands before them.
        is_aside = statement.analysis.text[statement.span[0]] in "(（"
        words = within(statement.clause.words, 0, statement.span[1]) if is_aside else statement.words
        # A word after "removed" is its object, and one before it its subject.
        near = [word for word in words if word.start < statement.cue.start] or words
        things = [word for word in near if is_in(word, own) and is_telling(word, index)]
        # The thing itself must be what goes: not its log, and not from some other place.
        is_elsewhere = within(statement.clause.cues_of("source", "target"), *statement.span)
        # "X no longer fails" ends the failing.
        goes_on = near != words and " " in statement.analysis.text[statement.cue.start : statement.cue.end]
        if things and not (is_elsewhere or goes_on) and not lacking(near, known_terms(claim)):
            name = statement.analysis.text[near[0].start : near[-1].end]
            message = f"A later note says that {name} is no longer in use."
            yield Contradiction("removed", "medium", message, statement.cite())
