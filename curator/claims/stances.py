"""A liking, a habit or a standing order against the record's word for its opposite."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.subjects import Statement, Subject, is_vague, kinds_above, known_terms, presence
from curator.evidence.passage import Passage
from curator.evidence.record import Record
from curator.text.cues import Cue, may_have_cue

_NAMED = 0.6
_MOST_THING_WORDS = 8
_AGAINST = frozenset(["aversion", "ceased", "negation", "switched_off"])
_TAKES_SIDES = frozenset(["liking", "aversion", "ceased", "order", "switched_on", "switched_off"])
_SWITCH = frozenset(["switched_on", "switched_off"])
_NEW_MATTER = frozenset(["liking", "because", "outranking"])
_NO_THING = frozenset(["habit", "light_verb", "general", "henceforth", "month_offset", "week_offset"])
_FOR_A_WHILE = frozenset(["condition", "one_off", "partial", "past"])


class _Stance(NamedTuple):
    holder: list[Word]
    """Empty for the user, and for a pronoun."""
    is_for: bool
    thing: list[Word]
    kinds: frozenset[str]
    start: int
    values: frozenset[str] = frozenset()
    """They narrow it: "no coffee after 3pm" is not against coffee."""


def find_reversal(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading = read(claim.entry.body)
    clause = reading.clauses[0]
    mine = next(_stances(reading, clause), None) or _plain_stance(claim, reading)
    if mine is None or claim.kind == "plan" or len(mine.thing) > _MOST_THING_WORDS:
        return
    # Of "likes jazz and blues", either can be taken back.
    things = _listed(clause, mine.thing) if "liking" in mine.kinds else [mine.thing]
    is_list = len(things) > 1
    if not is_list and things != [mine.thing]:
        things.append(mine.thing)
    for thing in things:
        if found := _latest_word(claim, mine._replace(thing=thing), record):
            yield replace(found, is_partial=is_list or any(at >= thing[-1].end for at in reading.pauses))


def _latest_word(claim: Claim, mine: _Stance, record: Record) -> Contradiction | None:
    known = known_terms(claim)
    head = mine.thing[-1:] if "sole" in mine.kinds else mine.thing
    subject, since = Subject.of(head, record), claim.written + timedelta(days=1)
    for statement, _ in subject.statements(
        record, _NAMED, _TAKES_SIDES | {"negation"}, since, _may_take_sides, in_text=True
    ):
        for theirs in _stances(statement.reading, statement.clause):
            if not (
                _is_settled(statement, mine, theirs)
                and _is_same_holder(mine, theirs, statement, known, record)
            ):
                continue
            if _is_same_thing(mine, theirs, known, record):
                is_opposed = theirs.is_for != mine.is_for and _answers(mine, theirs)
                return _reversal(claim, mine, theirs, statement) if is_opposed else None
            if rivals := _rivals(mine, theirs, statement):
                message = "It says {}, but a later note says {}.".format(*rivals)
                return Contradiction("changed", "medium", message, statement.cite(), (rivals,))
    return None


def _may_take_sides(passage: Passage) -> bool:
    """A denial alone does only in the forms that `_stances` knows."""
    return may_have_cue(passage.text, _TAKES_SIDES | {"lasting_end"}) or all(
        may_have_cue(passage.text, frozenset([kind])) for kind in ("person", "copula")
    )


def _stances(reading: Reading, clause: Clause) -> Iterator[_Stance]:
    """The side that the clause takes; then, for "prefers coffee over tea", the one against tea."""
    first = next((cue for cue in clause.cues if cue.kinds & _TAKES_SIDES), None)
    if first is None and ("lasting_end" in clause.kinds or clause.kinds >= {"person", "copula"}):
        # "I'm not vegan any more" has no verb of liking.
        first = next(iter(clause.cues_of("negation")), None)
    if first is None or clause.is_question:
        return
    start, end = reading.phrase(clause, first.start)
    cues = [cue for cue in clause.cues if start <= cue.start < end]
    before = _outside(clause.words_in(start, first.start), cues)
    after = _outside(clause.words_in(first.end, end), cues)
    # "Sick of calls and wants text": what follows the next verb or a reason is another matter.
    stop = next(
        (cue for cue in cues if after and cue.start > after[0].start and _opens_new_matter(cue)), None
    )
    edge = stop.start if stop else end
    thing, cues = [word for word in after if word.end <= edge], [cue for cue in cues if cue.start < edge]
    signs = cues
    if first.kinds & (_SWITCH | {"order"}):
        before, thing = [], _outside(reading.label, cues) * (start > 0) + before + thing
    elif "spurned" in first.kinds:
        before, thing = [], before
    elif thing:
        signs = [cue for cue in cues if cue.start < thing[0].start]
    if not thing:
        return
    verb = next((cue.start for cue in cues if "link" in cue.kinds), end)
    stance = _Stance(
        [word for word in before if not is_vague(word) and word.end <= verb],
        sum(bool(cue.kinds & _AGAINST) for cue in signs) % 2 == 0,
        thing,
        frozenset().union(*(cue.kinds for cue in cues)),
        first.start,
        frozenset(value.key for value in clause.values if first.end <= value.start < edge),
    )
    yield stance
    is_ranking = stop and "outranking" in stop.kinds and stance.is_for and "liking" in stance.kinds
    if is_ranking and (lesser := [word for word in after if word.start > edge]):
        yield stance._replace(is_for=False, thing=lesser, kinds=stance.kinds | {"outranking"})


def _opens_new_matter(cue: Cue) -> bool:
    return bool(cue.kinds & _NEW_MATTER) or cue.kinds >= {"since", "onset"}


def _plain_stance(claim: Claim, reading: Reading) -> _Stance | None:
    """`Music: jazz` is a liking if its heading says so; "Tomas is vegetarian" can end with "no longer"."""
    clause, above = reading.clauses[0], kinds_above(claim.entry.context)
    if (clause.kinds | above) & (_AGAINST | {"removed", "past"}):
        return None
    link = next(iter(clause.cues_of("link")), None)
    if link is None and "preference" in above and claim.role not in ("identity", "instructions"):
        thing = clause.words_in(reading.label_end, clause.end)
        return _Stance([], True, thing, frozenset(["liking"]), 0) if thing else None
    if link is None and clause.words and "person" in clause.words[0].kinds and not reading.label:
        # "The user takes sugar": whatever the verb, it is a habit.
        return _Stance([], True, clause.words[2:], frozenset(), 0) if len(clause.words) > 2 else None
    if link is None or reading.label:
        return None
    holder = [word for word in clause.words_in(0, link.start) if not is_vague(word)]
    thing = clause.words_in(link.end, reading.phrase(clause, link.start)[1])
    return _Stance(holder, True, thing, frozenset(), link.start) if thing else None


def _outside(words: list[Word], cues: list[Cue]) -> list[Word]:
    spans = [cue for cue in cues if cue.kinds & (_TAKES_SIDES | _NO_THING)]
    return [word for word in words if not any(c.start < word.end and word.start < c.end for c in spans)]


def _listed(clause: Clause, words: list[Word]) -> list[list[Word]]:
    """The first run of adjoining words and each that "and" adds: of "tea with milk", only the tea."""
    runs = [[words[0]]]
    for word in words[1:]:
        if word.start - runs[-1][-1].end <= 1 and not clause.has_cue("joining", runs[-1][-1].end, word.start):
            runs[-1].append(word)
        elif clause.has_cue("joining", word.start - 5, word.start):
            runs.append([word])
    return runs


def _is_settled(statement: Statement, mine: _Stance, theirs: _Stance) -> bool:
    """A denial is the point here, so only plans, questions and passing moods are ruled out."""
    clause = statement.clause
    is_planned = any(cue.start <= theirs.start for cue in clause.cues_of("plan"))
    is_passing = theirs.kinds & {"day_offset", "week_offset"} and "lasting_end" not in clause.kinds
    is_narrower = (theirs.kinds - mine.kinds) & _FOR_A_WHILE or theirs.values != mine.values & theirs.values
    # "I used to love puns and I still do" takes nothing back.
    is_upheld = any(cue.start > theirs.start and cue.kinds >= {"contrast", "now"} for cue in clause.cues)
    return not (is_upheld or is_planned or is_passing or is_narrower) and statement.asserts(clause.start)


def _is_same_holder(
    mine: _Stance, theirs: _Stance, statement: Statement, known: frozenset[str], record: Record
) -> bool:
    strangers = [word for word in theirs.holder if not presence(word, known)]
    if mine.holder:
        return not strangers and Subject.of(mine.holder, record).share_of(statement) >= _NAMED
    # A diary calls its user by name, which an entry with no subject of its own leaves unsaid.
    is_one_name = len(strangers) == 1 and strangers[0].text[0].isupper() and strangers[0].text.isalpha()
    return not strangers or (is_one_name and (not mine.start or not record.is_distinctive(strangers[0].key)))


def _is_same_thing(mine: _Stance, theirs: _Stance, known: frozenset[str], record: Record) -> bool:
    keys, other_keys = ([word.key for word in each.thing] for each in (mine, theirs))
    if "order" in theirs.kinds and "order" in mine.kinds:
        # "Test before you commit" and "never commit before you test" agree.
        return keys == other_keys and mine.values == theirs.values
    named = Subject.of(mine.thing, record).share_in(frozenset(other_keys))
    is_whole = set(keys) <= set(other_keys) or (named >= _NAMED and not theirs.kinds & _SWITCH)
    return is_whole and all(presence(word, known) for word in theirs.thing)


def _answers(mine: _Stance, theirs: _Stance) -> bool:
    """A switch answers a switch, a ranking a ranking, and only "no longer" or the like a plain fact."""
    if not mine.kinds:
        has_stopped_doing = "ceased" in theirs.kinds and theirs.thing[0].text.endswith("ing")
        is_denied = mine.start > 0 and theirs.kinds >= {"person", "copula", "negation"}
        return "lasting_end" in theirs.kinds or has_stopped_doing or is_denied
    if "outranking" in theirs.kinds:
        return "sole" in mine.kinds
    return bool(mine.kinds & _SWITCH) == bool(theirs.kinds & _SWITCH)


def _rivals(mine: _Stance, theirs: _Stance, statement: Statement) -> tuple[str, str] | None:
    """ "Now prefers light mode" displaces dark mode. One can like both, but prefer only one."""
    is_choice = mine.is_for and theirs.is_for and "sole" in mine.kinds & theirs.kinds
    is_change = bool(statement.clause.kinds & {"change", "now"}) and "also" not in statement.clause.kinds
    if not (is_choice and is_change and len(mine.thing) == len(theirs.thing) == 2):
        return None
    (old, head), (new, other_head) = mine.thing, theirs.thing
    is_rival = head.key == other_head.key and old.is_name == new.is_name and old.text.isascii()
    return (old.text, new.text) if is_rival else None


def _reversal(claim: Claim, mine: _Stance, theirs: _Stance, statement: Statement) -> Contradiction:
    is_sure = "ceased" in theirs.kinds and statement.passage.dated and len(theirs.holder) == len(mine.holder)
    confidence: Confidence = "high" if is_sure else "medium"
    thing = claim.entry.body[mine.thing[0].start : mine.thing[-1].end]
    return Contradiction(
        "reversed", confidence, f"A later note says the opposite about “{thing}”.", statement.cite()
    )
