"""A judge at work, what it did, and what nobody has read."""

from textual.content import Content

from curator.service.configuration import AGENTS, user_settings_path
from curator.service.results import Assessment, Report
from curator.service.verify import Judge, Plan, Summary
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator_tui.drawing.wrapped_text import LINK, MUTED, WARY, TextBlock, literal

MOST_REFUSALS_SHOWN = 2


def no_judge() -> str:
    return (
        f"No judge is installed. Install one of {', '.join(AGENTS)}; or set model_url and model in "
        f"{user_settings_path()}; or run `curator verify --export FILE` and have any model answer it."
    )


def sending(judge: Judge, plan: Plan) -> str:
    return f"{judge.name} is reading {counted(plan.entries, 'entry', 'entries')}"


def progress(packet: int, plan: Plan, seconds: float) -> Content:
    minutes, rest = divmod(int(seconds), 60)
    step = f"packet {packet} of {len(plan.packets)} · {minutes}:{rest:02}"
    return literal(step, LINK) + literal(" · V stops", MUTED)


def summary_text(summary: Summary, *, has_failed: bool) -> str:
    lines = [summary.error] if has_failed else []
    if summary.answered:
        checked, faults = counted(summary.checked, "entry", "entries"), counted(summary.faults, "fault")
        lines.append(f"{summary.model} checked {checked}, and found {faults}.")
    if summary.tokens:
        lines.append(f"Tokens: {summary.tokens['input']:,} in, {summary.tokens['output']:,} out.")
    elif summary.characters:
        lines.append(f"Sent {summary.characters:,} characters; it reports no tokens.")
    for heading, refusals in (
        (f"{counted(len(summary.refused), 'item')} refused:", summary.refused),
        (f"{counted(len(summary.dropped), 'fix', 'fixes')} dropped:", summary.dropped),
    ):
        lines += [heading] if refusals else []
        for each in refusals[:MOST_REFUSALS_SHOWN]:
            lines.append(f"  {each.place or f'packet {each.packet}'}: {each.why}")
        if (more := len(refusals) - MOST_REFUSALS_SHOWN) > 0:
            lines.append(f"  and {more:,} more")
    if summary.error:
        lines.append(f"{'Its answers are kept. The rest' if summary.checked else 'Everything'} is still due.")
    return "\n".join(map(printable_line, lines))


def unread_fact(report: Report) -> Content:
    return literal(f"{report.unread:,} unread" if report.unread else "", WARY)


def add_reading(block: TextBlock, assessment: Assessment) -> None:
    """Who has read the entry against its later notes, and when."""
    opinion = assessment.opinion
    if opinion is None:
        block.add(literal(f"No judge has read it{': press v' if assessment.is_unread else ''}.", MUTED))
        return
    found = "it named no fault" if opinion.verdict == "holds" else opinion.verdict
    line = literal(printable_line(f"Read by {opinion.model} on {opinion.day}: {found}."), MUTED)
    if assessment.is_unread:
        why = "New notes have come since" if assessment.has_news else "It is due again"
        line += literal(f" {why}: press v.", WARY)
    block.add(line)


def add_unread(block: TextBlock, report: Report) -> None:
    if report.unread:
        entries = counted(report.unread, "entry", "entries")
        words = f"Nobody has read {entries} against the later notes, so some may be untrue."
        block.add(literal(words, WARY)).add(literal("Press v to have a model read them.", "bold"))
    elif report.entries:
        read = sum(bool(each.opinion) for each in report.entries)
        entries = counted(len(report.entries), "entry", "entries")
        block.add(literal(f"A judge has read {read:,} of {entries}. It too can miss a fault."))
