"""A name in the claim against the record's word that another took its place."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.subjects import Statement, Subject, is_other_variant, is_vague, known_terms, with_heading
from curator.claims.timing import first_day_to_overtake, timing
from curator.evidence.passage import Passage
from curator.evidence.record import Record
from curator.text.cues import Cue, may_have_cue
from curator.text.terms import is_unspaced

_NAMED = 0.8
_ABOUT_IT = 0.6
_MOST_NAME_WORDS = 8
_MOST_ENTRY_WORDS = 24
_MOST_ASIDE = 4
_CHANGE, _TARGET = frozenset(["change"]), frozenset(["target"])
_SWAPS_ALONE = frozenset(["displacing", "leaving", "replacing"])
_NAMES_THE_OLD = frozenset(["replacing", "displacing", "source", "leaving", "renaming"])


class _Swap(NamedTuple):
    topic: list[Word]
    old: list[Word]
    """Empty when the clause only says what the new thing is."""
    new: list[Word]
    is_move: bool = True
    """False when it only states the new thing."""


def find_swap(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading, known = read(claim.entry.body), known_terms(claim)
    if claim.kind == "event" or claim.entry.form == "code" or len(reading.words) > _MOST_ENTRY_WORDS:
        return
    # An entry that tells of the change, or of what came before it, knows of it.
    is_before = any(reading.clauses[0].has_cue(kind, 0, reading.label_end) for kind in ("since", "source"))
    if is_before or reading.kinds & {"past", "removed", "negation"}:
        return
    topic, held = _topic_and_value(claim, reading)
    own = frozenset(term for word in reading.words for term in word.terms)
    for statement in _candidates(claim, topic, held, record):
        when = timing(statement.passage, claim)
        swap = _swap_in(statement) or _restatement(statement, reading)
        if swap is None and statement.reverts:
            return
        if swap is None or is_other_variant(statement, known) or "slip" in statement.clause.kinds:
            continue
        swap = swap._replace(topic=_without_user([w for w in swap.topic if "everything" not in w.kinds]))
        if Subject.of(swap.topic, record).share_in(known) < _ABOUT_IT:
            continue
        if Subject.of(swap.new, record).share_in(own) >= _NAMED:
            # The latest change is to what the entry says.
            return
        is_on_topic = bool(topic) and Subject.of(topic, record).share_of(statement) >= _NAMED
        old = _as_written(swap.old, reading) if swap.old and _looks_named(swap.old, record) else ""
        confidence: Confidence
        if old and _is_displaced(old, reading):
            continue
        if old and (swap.topic or is_on_topic):
            confidence = "high" if when == "later" and statement.passage.dated else "medium"
        elif old and statement.clause.kinds & _NAMES_THE_OLD and (swap.old[0].is_name or _is_held(old, held)):
            confidence = "medium" if "link" in reading.kinds or "preference" in reading.kinds else "low"
        elif old and _is_chosen(old, reading) and statement.clause.kinds & {"displacing", "source"}:
            confidence = "medium" if statement.passage.speaker == "owner" else "low"
        elif not swap.old and is_on_topic and _fills_same_role(swap, topic, held, reading, record):
            old = reading.text[held[0].start : held[-1].end]
            confidence = "medium" if when == "later" else "low"
        else:
            continue
        if _is_undone(statement, topic or held, record):
            return
        new = statement.reading.text[swap.new[0].start : swap.new[-1].end]
        yield Contradiction(
            "changed",
            confidence,
            f"It says {old}, but a later note says {new}.",
            statement.cite(),
            ((old, new),),
        )
        return


def _is_undone(swap: Statement, thing: list[Word], record: Record) -> bool:
    """Under the thing's heading, "rolled back" need not name it."""
    subject = Subject.of(thing, record)
    later = subject.statements(record, _NAMED, frozenset(["revert"]), swap.passage.day) if thing else ()
    return any(each.order > swap.order and each.reverts and not _swap_in(each) for each, _ in later)


def _without_user(words: list[Word]) -> list[Word]:
    """ "The user's dog" and "my dog" are one dog."""
    return [word for word in words if "person" not in word.kinds] or words


def _is_held(words: str, held: list[Word]) -> bool:
    return [words] == [word.text for word in held]


def _is_displaced(words: str, reading: Reading) -> bool:
    """As "npm" is in "use pnpm instead of npm"."""
    cues = (cue for clause in reading.clauses for cue in clause.cues_of("displacing"))
    return any(reading.text.startswith(words, cue.end + 1) for cue in cues)


def _is_chosen(words: str, reading: Reading) -> bool:
    """As "tabs" is in "prefers tabs for indentation"."""
    return any(reading.text.startswith(words, cue.end + 1) for cue in reading.clauses[0].cues_of("liking"))


def _fills_same_role(
    swap: _Swap, topic: list[Word], held: list[Word], reading: Reading, record: Record
) -> bool:
    """Whether "switched the editor to helix" answers `Editor: vim`, though it never names vim."""
    if not (swap.topic and held and _looks_named(held, record) and _looks_named(swap.new, record)):
        return False
    said = {word.key for word in swap.topic}
    if any(not is_vague(word) and word.key not in said for word in _without_user(reading.label)[-1:]):
        # A change to the thing of the heading need not be a change to this field of it.
        return False
    start = reading.phrase(reading.clauses[0], held[0].start)[0]
    if any(start <= value.start < held[-1].start for value in reading.values):
        # The field's value is a time or an amount, and the name only follows it.
        return False
    if len(held) > 1 and not is_unspaced(held[0].text) and not any(word.is_name for word in held):
        # Several common words describe a thing, and do not name one.
        return False
    is_same_topic = Subject.of(swap.topic, record).share_in(frozenset(word.key for word in topic)) >= _NAMED
    shapes = {(words[0].text.isascii(), "/" in words[0].key) for words in (held, swap.new)}
    is_whole_value = (
        len(reading.words) - len(held) - len(reading.clauses[0].words_in(0, held[0].start)) <= _MOST_ASIDE
    )
    # Whoever lives in Berlin also lives in Germany.
    is_same_scale = len({any("region" in word.kinds for word in words) for words in (held, swap.new)}) == 1
    return is_same_topic and is_whole_value and len(shapes) == 1 and (is_same_scale or swap.is_move)


def _candidates(claim: Claim, topic: list[Word], held: list[Word], record: Record) -> list[Statement]:
    reading = read(claim.entry.body)
    cued = frozenset(["change", "revert", *reading.kinds & {"sole"}])
    if (equation := _equation(reading, reading.clauses[0])) and equation.new[0].is_name:
        cued |= {"copula"}
    names = [[word] for word in reading.clauses[0].words if word.is_name or _is_chosen(word.text, reading)][
        :3
    ]
    # Chinese has no capitals, and its verbs are too short to be cues, so the opening stands for the topic.
    is_short = len(reading.words) <= _MOST_NAME_WORDS
    opening = reading.words[:1] if is_short and not topic and is_unspaced(reading.text) else []
    suffice = cued - _CHANGE | _SWAPS_ALONE

    def may_swap(passage: Passage) -> bool:
        text = passage.text
        has_verb = may_have_cue(text, _CHANGE, in_words=True)
        return (has_verb and may_have_cue(text, _TARGET)) or may_have_cue(text, suffice)

    subjects = [Subject.of(words, record) for words in (topic, held, opening, *names) if words]
    found = {
        s.order: s
        for subject in subjects
        for s, _ in subject.statements(
            record, _NAMED, cued, first_day_to_overtake(claim), may_swap, in_text=True
        )
    }
    return [found[order] for order in sorted(found, reverse=True)]


def _topic_and_value(claim: Claim, reading: Reading) -> tuple[list[Word], list[Word]]:
    """The two sides of `Editor: vim`, or of "the blog is hosted on Netlify"."""
    clause = reading.clauses[0]
    links = [
        cue for cue in clause.cues if cue.kinds & {"link", "preference"} and clause.words_in(0, cue.start)
    ]
    edge = reading.label_end or (links[-1].end if links else 0)
    after = clause.words_in(edge, clause.end)
    if not edge or not after:
        return [], []
    held = clause.words_in(*reading.phrase(clause, after[0].start))
    topic = _without_user(clause.words_in(0, edge))
    if len(topic) < 2:
        topic = with_heading(topic, claim) or (topic if "sole" in clause.kinds else [])
    return topic, [word for word in held if word.start >= edge]


def _swap_in(statement: Statement) -> _Swap | None:
    _, reading, clause = statement
    # A wording that names the old thing says most.
    for cue in sorted(clause.cues, key=lambda cue: "displacing" not in cue.kinds):
        swap = _swap_at(reading, clause, cue)
        if swap and 0 < len(swap.new) <= _MOST_NAME_WORDS and statement.asserts(swap.new[0].start):
            return swap._replace(topic=[word for word in swap.topic if "change" not in word.kinds])
    return None


def _restatement(statement: Statement, entry: Reading) -> _Swap | None:
    """Where there can be only one, such as a home or a time zone, naming another is a change."""
    _, reading, clause = statement
    said = {entry.text[cue.start : cue.end].lower() for cue in entry.clauses[0].cues_of("sole")}
    for cue in clause.cues_of("sole"):
        if "liking" in cue.kinds or reading.text[cue.start : cue.end].lower() not in said:
            continue
        new = _name_after(clause, cue.end, clause.end)
        is_given = new and (
            "link" in cue.kinds
            or cue.end == reading.label_end
            or clause.has_cue("link", cue.end, new[0].start)
        )
        if is_given and not clause.kinds & {"past", "also"} and statement.asserts(new[0].start):
            return _Swap(clause.words_in(clause.start, cue.end), [], new, is_move=False)
    mine, theirs = _equation(entry, entry.clauses[0]), _equation(reading, clause)
    if mine and theirs and statement.asserts(theirs.new[0].start):
        # "The default shell is slow" names no other shell.
        are_names = all(each.new[0].is_name or each.new[0].text[0].isupper() for each in (mine, theirs))
        is_same_role = {word.key for word in mine.topic} == {word.key for word in theirs.topic}
        if is_same_role and (are_names or (theirs.is_move and "liking" in clause.kinds)):
            return theirs
    return None


def _equation(reading: Reading, clause: Clause) -> _Swap | None:
    """ "Our accountant is Beatrix": a role that one thing fills, and nothing after that thing's name."""
    if clause.kinds & {"past", "also", "negation"}:
        return None
    if clause.has_cue("sole", 0, reading.label_end) and not clause.values:
        name = clause.words_in(reading.label_end, reading.phrase(clause, reading.label_end + 2)[1])
        return _Swap(reading.label, [], name, is_move=False) if name else None
    if not clause.kinds >= {"copula", "article"}:
        return None
    verb = clause.cues_of("copula")[0]
    start, end = reading.phrase(clause, verb.start)
    role, name = clause.words_in(start, verb.start), _name_after(clause, verb.end, end)
    if not (role and name and clause.has_cue("article", start, role[0].start)):
        return None
    is_whole = name == clause.words_in(verb.end, end) and not clause.values
    is_whole = is_whole and not any("nationality" in word.kinds for word in name)
    is_direct = all("change" in cue.kinds for cue in clause.cues if verb.end < cue.end < name[0].start)
    role = [word for word in role if "person" not in word.kinds]
    return _Swap(role, [], name, "change" in clause.kinds) if is_whole and is_direct else None


def _swap_at(reading: Reading, clause: Clause, cue: Cue) -> _Swap | None:
    start, end = reading.phrase(clause, cue.start)
    after = _name_after(clause, cue.end, end)
    label = reading.label if reading.label_end <= start else []
    earlier = [each for each in clause.cues if start <= each.start and each.end <= cue.start]
    if "displacing" in cue.kinds:
        before = _name_before(clause, start, cue.start)
        return _Swap(label + [w for w in clause.words_in(start, cue.start) if w not in before], after, before)
    if "arriving" in cue.kinds and (
        verb := next((each for each in earlier if "leaving" in each.kinds), None)
    ):
        return _Swap(label + clause.words_in(start, verb.start), clause.words_in(verb.end, cue.start), after)
    if "agent" in cue.kinds and (verb := next((each for each in earlier if "replacing" in each.kinds), None)):
        return _Swap(label, clause.words_in(verb.end, cue.start) or clause.words_in(start, verb.start), after)
    # An arrow alone may be a pipeline, a ranking or a link.
    verbs = [
        each
        for each in clause.cues_of("change")
        if reading.text[each.start].isalpha()
        and (
            each.start <= cue.start
            or (not reading.text[cue.start].isalpha() and "displacing" not in each.kinds)
        )
    ]
    if "target" not in cue.kinds or not any(
        verb.start >= start or not reading.text[cue.start].isalpha() for verb in verbs
    ):
        return None
    if source := next((each for each in reversed(earlier) if "source" in each.kinds), None):
        return _Swap(
            label + clause.words_in(start, source.start), clause.words_in(source.end, cue.start), after
        )
    if verb := next((each for each in earlier if "renaming" in each.kinds), None):
        return _Swap(label, clause.words_in(verb.end, cue.start) or clause.words_in(start, verb.start), after)
    if not reading.text[cue.start].isalpha():
        old = _name_before(clause, start, cue.start)
        return _Swap([word for word in clause.words_in(0, cue.start) if word not in old], old, after)
    if (
        "glue" in cue.kinds
        and "change" in cue.kinds
        and not clause.has_cue("link", cue.start - 5, cue.end + 12)
    ):
        # "Now" is a change only in "is now" or "now uses".
        return None
    return _Swap(label + clause.words_in(start, cue.start), [], after)


def _name_after(clause: Clause, start: int, end: int) -> list[Word]:
    """The first unbroken run of words, unless a value comes first."""
    run: list[Word] = []
    for word in clause.words_in(start, end):
        if run and word.start - run[-1].end > 1:
            break
        run.append(word)
    return [] if run and any(start <= value.start < run[0].start for value in clause.values) else run


def _name_before(clause: Clause, start: int, end: int) -> list[Word]:
    run: list[Word] = []
    for word in reversed(clause.words_in(start, end)):
        if run and run[0].start - word.end > 1:
            break
        run.insert(0, word)
    return run


def _as_written(words: list[Word], reading: Reading) -> str:
    """The entry's own spelling of these words, if it holds them all in a row."""
    keys, own = [word.key for word in words], reading.words
    for at in range(len(own) - len(keys) + 1):
        if [word.key for word in own[at : at + len(keys)]] == keys:
            return reading.text[own[at].start : own[at + len(keys) - 1].end]
    return ""


def _looks_named(words: list[Word], record: Record) -> bool:
    is_short = len(words) <= (_MOST_NAME_WORDS if is_unspaced(words[0].text) else 3)
    if len(words) == 1 and words[0].text.islower() and words[0].text.endswith("ed"):
        # "Is now organised" says how a thing is, and not which.
        return False
    return is_short and any(not is_vague(w) and (w.is_name or record.is_distinctive(w.key)) for w in words)
