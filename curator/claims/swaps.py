"""A name in the claim against the record's word that another took its place."""

from collections.abc import Iterator

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Reading, Word, read
from curator.claims.replacements import MOST_NAME_WORDS, Swap, equation, restatement, swap_in
from curator.claims.subjects import Statement, Subject, is_other_variant, is_vague, known_terms, with_heading
from curator.claims.timing import first_day_to_overtake, timing
from curator.evidence.passage import Passage
from curator.evidence.record import Record
from curator.text.cues import may_have_cue
from curator.text.terms import is_unspaced

_NAMED = 0.8
_ABOUT_IT = 0.6
_MOST_ENTRY_WORDS = 24
_MOST_ASIDE = 4
_CHANGE, _TARGET = frozenset(["change"]), frozenset(["target"])
_SWAPS_ALONE = frozenset(["displacing", "leaving", "replacing"])
_NAMES_THE_OLD = frozenset(["replacing", "displacing", "source", "leaving", "renaming"])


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
        swap = swap_in(statement) or restatement(statement, reading)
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
    return any(each.order > swap.order and each.reverts and not swap_in(each) for each, _ in later)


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
    swap: Swap, topic: list[Word], held: list[Word], reading: Reading, record: Record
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
    if (stated := equation(reading, reading.clauses[0])) and stated.new[0].is_name:
        cued |= {"copula"}
    names = [[word] for word in reading.clauses[0].words if word.is_name or _is_chosen(word.text, reading)][
        :3
    ]
    # Chinese has no capitals, and its verbs are too short to be cues, so the opening stands for the topic.
    is_short = len(reading.words) <= MOST_NAME_WORDS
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


def _as_written(words: list[Word], reading: Reading) -> str:
    """The entry's own spelling of these words, if it holds them all in a row."""
    keys, own = [word.key for word in words], reading.words
    for at in range(len(own) - len(keys) + 1):
        if [word.key for word in own[at : at + len(keys)]] == keys:
            return reading.text[own[at].start : own[at + len(keys) - 1].end]
    return ""


def _looks_named(words: list[Word], record: Record) -> bool:
    is_short = len(words) <= (MOST_NAME_WORDS if is_unspaced(words[0].text) else 3)
    if len(words) == 1 and words[0].text.islower() and words[0].text.endswith("ed"):
        # "Is now organised" says how a thing is, and not which.
        return False
    return is_short and any(not is_vague(w) and (w.is_name or record.is_distinctive(w.key)) for w in words)
