"""Entries whose claim on prompt space has faded."""

from collections.abc import Iterator

from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import ARCHIVE, Finding

# Three half-lives.
_FADED = 0.875
_LONGEST_STATUS = 14
_PASSING_KINDS = ("state", "plan", "event")


def _run(given: CheckInput) -> Iterator[Finding]:
    for claim in given.claims:
        decay = given.decay[claim]
        if decay.value < _FADED or claim.role != "memory" or claim.entry.end > claim.entry.last:
            continue
        # A quiet table row or timeline is more often reference than leftover.
        is_leftover = claim.kind in _PASSING_KINDS and "open" in claim.cues
        # "Blocked if X is set; unset it" is advice, and so is most of what runs on after a status.
        is_advice = "plan" in claim.cues or len(claim.entry.body.split()) > _LONGEST_STATUS
        is_leftover = is_leftover and (not is_advice or claim.entry.body.startswith("[ ]"))
        message = (
            f"This has faded: it was {decay.reasons[0].text.partition(',')[0]}, and has not come up since."
        )
        yield Finding("decayed", claim.entry, "medium" if is_leftover else "low", message, fix=ARCHIVE)


def _example(title: str, memory: str, flagged: str = "", *, is_used: bool = True) -> Example:
    days: dict[str, dict[str, str | None]] = {"2026-01-05": {"MEMORY.md": memory}}
    for day in (f"2026-{month:02}-{day:02}" for month in (1, 2, 3) for day in range(7, 20, 2) if is_used):
        days[day] = {f"memory/{day}.md": "- Answered the mail.\n"}
    return Example(title, days, flagged)


_STATUS = "- Waiting for the Marlow quote.\n"

CHECK = Check(
    name="decayed",
    summary="has faded and could be archived",
    explanation=(
        "An entry of a memory file is reported once three half-lives of its kind have passed since it was "
        "last written, confirmed or mentioned. Only days on which the workspace was in use count, and "
        "standing rules never decay. Fading does not show that an entry is wrong, so only a status or an "
        "open task is reported at medium confidence, and the rest at low."
    ),
    run=_run,
    examples=(
        _example("A status that nobody came back to", _STATUS, "Marlow"),
        _example("The same, in a workspace that nobody used", _STATUS, is_used=False),
        _example("An old rule", "- Never send mail without asking.\n"),
    ),
)
