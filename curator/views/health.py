"""Health in words and plots, for the terminal and for the app. No plot is wider than 64 columns."""

from collections.abc import Iterator
from datetime import date, timedelta
from math import ceil
from typing import Literal, NamedTuple

from curator.service.doctor import drill, forecast, usage
from curator.service.doctor.item import Item
from curator.service.doctor.report import Health
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator.views.page import Page, literal
from curator.views.plots import axis, columns, interval

Tone = Literal["plain", "muted", "strong", "plot", "good", "wary", "bad", "command"]

_STYLES: dict[Tone, str] = {
    **{"plain": "", "muted": "dim", "strong": "bold", "plot": "cyan"},
    **{"good": "green", "wary": "yellow", "bad": "red", "command": "bold cyan"},
}
_MARKS: dict[str, tuple[str, Tone]] = {
    "problem": ("✗ ", "bad"),
    "note": ("· ", "plain"),
    "ok": ("✓ ", "good"),
}
_VERDICTS = {"supported": "source found"} | {
    name: name for name in ("enriched", "contradicted", "unsupported", "unchecked")
}
_LANGUAGES = {
    "en": "English",
    "nl": "Dutch",
    "ru": "Russian",
    "zh": "Chinese",
    "ja": "Japanese",
    "ko": "Korean",
}
_LABEL, _SCALE, _LAST_DRILLS, _PLOT_ROWS = 13, 21, 8, 4
_MOST_PLOTS, _PLOT_DAYS = 3, 45


class Line(NamedTuple):
    text: str = ""
    tone: Tone = "plain"
    margin: str = ""


class Section(NamedTuple):
    title: str
    headline: str
    lines: list[Line]


def sections(health: Health) -> list[Section]:
    return [_setup(health.setup), _usage(health), _drill(health), _forecast(health)]


def print_health(page: Page, health: Health) -> None:
    _print_sections(page, sections(health))


def print_setup(page: Page, items: list[Item]) -> None:
    _print_sections(page, [_setup(items)])


def _print_sections(page: Page, shown: list[Section]) -> None:
    for position, section in enumerate(shown):
        if position:
            page.print()
        page.paragraph(literal(section.title, "bold") + literal(f": {section.headline}"))
        for text, tone, margin in section.lines:
            if not text:
                page.print()
            elif tone in ("plot", "command"):
                # Wrapping would break a plot, and a command that is pasted.
                page.print(literal(f"  {margin}") + literal(text.rstrip(), _STYLES[tone]))
            else:
                page.paragraph(literal(margin + text, _STYLES[tone]), indent=2)


def _setup(items: list[Item]) -> Section:
    lines = []
    for item in items:
        mark, tone = _MARKS[item.status]
        lines.append(Line(printable_line(item.message), tone, mark))
        lines += [Line(printable_line(item.command), "command", "    ")] if item.command else []
    problems = sum(item.status == "problem" for item in items)
    return Section("Set-up", counted(problems, "problem") if problems else "no problems", lines)


def _usage(health: Health) -> Section:
    used, lines = health.usage, [Line(_advice(health.usage))]
    rows: dict[str, str] = {}
    if used.habit != "unknown":
        rows |= {"Turns": "turns", "Searches": "searches", "  empty": "empty"}
    if used.chokepoints:
        rows |= {"Hooks fired": "fired", "  spoke": "spoke"}
    series = {label: [getattr(day, name) for day in used.days] for label, name in rows.items()}
    if any(map(any, series.values())):
        lines.append(Line())
        top = 0
        for label, values in series.items():
            # A part is drawn to the scale of its whole.
            top = top if label.startswith(" ") else max(values)
            plot = f"{columns(values, top)[0]} {sum(values):>6,}"
            lines.append(
                Line(plot + (f" peak {max(values):,}" if any(values) else ""), "plot", _label(label))
            )
        lines.append(Line(axis(str(used.days[0].day), str(health.as_of), len(used.days)), "plot", _label("")))
        lines.append(Line())
    if silence := used.longest_silence:
        span = f"{counted(silence.days, 'day')} and {counted(silence.turns, 'turn')}"
        last = f" The last search was on {used.last_search}." if used.last_search else ""
        lines.append(Line(f"Longest silence: {span}, from {silence.first} to {silence.last}.{last}"))
    for name, hook in used.chokepoints.items():
        cost = f", adding {counted(hook.characters // hook.spoke, 'character')} each" if hook.spoke else ""
        total = f" ({hook.characters:,} in all)" if hook.spoke > 1 else ""
        fired = f"fired {counted(hook.fired, 'time')} and spoke in {hook.spoke:,}"
        lines.append(Line(f"The {printable_line(name)} hook {fired}{cost}{total}."))
    if not used.chokepoints:
        lines.append(Line(f"No hook has fired here in the last {usage.DAYS} days."))
    searches = f"{counted(used.searches, 'search', 'searches')} in {counted(used.turns, 'turn')}"
    return Section("Usage", "no transcripts" if used.habit == "unknown" else searches, lines)


def _advice(used: usage.Usage) -> str:
    period = f"in the last {usage.DAYS} days"
    others = "Only the hooks bring it earlier notes." if used.chokepoints else "Hooks would search for it."
    if used.habit == "unknown":
        return "Without transcripts there is no telling whether the agent searches its memory."
    if used.habit == "too-few-turns":
        return f"There were only {counted(used.turns, 'turn')} {period}, too few to judge the agent by."
    if used.habit == "never":
        return f"The agent never searched {period}, so tuning its search would change nothing. {others}"
    rate = f"The agent searched {100 * used.searches / used.turns:.1f} times in 100 turns {period}"
    if used.habit == "rarely":
        return f"{rate}, so tuning its search would change almost nothing."
    return f"{rate}, and {used.empty / used.searches:.0%} of its searches found nothing."


def _drill(health: Health) -> Section:
    now = health.drill
    overall = now["all"]
    if overall["asked"]:
        headline = f"{overall['found']} of {counted(overall['asked'], 'source')} found"
        lines = [*_rates(now)]
    else:
        headline = "nothing to ask"
        why = "no entry could be traced to a source by a link or by its date"
        lines = [Line(f"Search was not tested: {why if now['passages'] else 'there is nothing to search'}.")]
    past = [tally for tally in health.past_drills if tally["day"] < now["day"]][-_LAST_DRILLS:]
    if past:
        lines += [Line(), Line("Earlier drills", "strong")]
        lines += [_rate(tally["day"], tally["all"]) for tally in past if tally["all"]["asked"]]
    lines += [Line(), Line(" ".join(_VERDICTS.values()), "plot", "Verdicts   ")]
    for day, verdicts in [
        *((tally["day"], tally["verdicts"]) for tally in past),
        (now["day"], now["verdicts"]),
    ]:
        counts = (f"{verdicts.get(name, 0):>{len(label)},}" for name, label in _VERDICTS.items())
        lines.append(Line(" ".join(counts), "plot", f"{day} "))
    if not past:
        lines.append(Line("The journal holds no earlier drill to compare with.", "muted"))
    return Section("Drill", headline, lines)


def _rates(now: drill.Drill) -> Iterator[Line]:
    asked = now["all"]["asked"]
    yield Line(
        f"Of {counted(now['tried'], 'sampled entry', 'sampled entries')}, {asked} had a known source. "
        f"Searching for a few of an entry's words put its source in curator's top {now['top']} this often:"
    )
    yield Line(axis("0", "100%", _SCALE) + "  found   95% interval", "plot", _label(""))
    rates = {"All": now["all"], "  reworded": now["reworded"]}
    rates |= {f"  {_LANGUAGES.get(name, name)}": rate for name, rate in now["languages"].items()}
    rates["Identifiers"] = now["identifiers"]
    shown = {label: rate for label, rate in rates.items() if rate["asked"]}
    yield from (_rate(label, rate) for label, rate in shown.items())
    if now["passages"] < drill.FEWEST_PASSAGES:
        yield Line(
            f"Too small to trust: any search does well in {counted(now['passages'], 'passage')}.",
            "wary",
            "? ",
        )
    elif any(rate["too_small"] for rate in shown.values()):
        yield Line(f"Too small to trust: fewer than {drill.FEWEST_TRUSTED} questions.", "wary", "? ")
    yield Line("The words are drawn at random and the source may lack them, so 100% is not the aim.", "muted")


def _rate(label: str, rate: drill.Rate) -> Line:
    found, asked, low, high = rate["found"], rate["asked"], rate["low"], rate["high"]
    figures = f"{f'{found}/{asked}':>7} {found / asked:>4.0%} {f'{100 * low:.0f}–{high:.0%}':>7}"
    plot = f"{interval(found / asked, low, high, _SCALE)}{figures}{' ?' if rate['too_small'] else ''}"
    return Line(plot, "plot", _label(label))


def _forecast(health: Health) -> Section:
    found = health.forecast
    growths = [*found.files, *([found.together] if found.together else []), found.workspace]
    pressing = [each for each in growths if each.outlook in ("over", "growing")]
    pressing.sort(key=lambda each: (each is found.workspace, each.outlook != "over", each.passes or date.min))
    lines = []
    for position, each in enumerate(pressing):
        lines.append(_outlook(each, health))
        if position < _MOST_PLOTS or each is found.workspace:
            lines += _growth_plot(each, health.as_of)
    lines += [_outlook(each, health) for each in growths if each not in pressing]
    if any(each.outlook == "unknown" for each in growths):
        needs = f"A forecast needs {forecast.FEWEST_DAYS} days of history"
        lines.append(
            Line(f"{needs}, from git or from the snapshots that review and the hooks take.", "muted")
        )
    if over := sum(each.outlook == "over" for each in growths):
        headline = f"{counted(over, 'limit')} passed"
    elif pressing:
        headline = f"next limit about {min(each.passes for each in pressing if each.passes)}"
    else:
        headline = (
            "too little history"
            if all(g.outlook == "unknown" for g in found.files or growths)
            else "no limit in sight"
        )
    return Section("Forecast", headline, lines)


def _outlook(each: forecast.Growth, health: Health) -> Line:
    is_whole = each is health.forecast.workspace
    limit = "the context window" if is_whole else "the limit"
    pace = f"{each.per_day or 0:,.{0 if (each.per_day or 0) >= 10 else 1}f} a day"
    grows = f" It grows by {pace}." if (each.per_day or 0) > 0 else ""
    outlooks = {
        "over": f"Past {limit}" + (f" since {each.passes}." if each.passes else ".") + grows,
        "growing": f"At {pace}, it passes {limit} about {each.passes}.",
        "distant": f"At {pace}, it has room for over two years.",
        "steady": "No steady growth.",
        "unknown": "Too little history.",
    }
    size = f"{'about ' * is_whole}{each.size:,} of {each.limit:,} {each.unit}"
    text = f"{printable_line(each.name)}: {size}. {outlooks[each.outlook]}"
    if is_whole and each.outlook == "over":
        text += " Only search can reach all of it."
    tones: dict[str, Tone] = {"over": "wary" if is_whole else "bad", "growing": "wary"}
    return Line(text, tones.get(each.outlook, "plain"))


def _growth_plot(each: forecast.Growth, today: date) -> Iterator[Line]:
    """The past in blocks, under a line at the limit."""
    sizes = each.sizes[-_PLOT_DAYS:]
    if len(sizes) < forecast.FEWEST_DAYS or min(sizes) == max(sizes):
        return
    top = max(each.limit, *sizes)
    limit_row = _PLOT_ROWS - max(1, ceil(_PLOT_ROWS * each.limit / top))
    for at, row in enumerate(columns(sizes, top, _PLOT_ROWS)):
        plot = row.replace(" ", "┄") + "┄ limit" if at == limit_row else row
        yield Line(plot, "plot", f"{f'{top:,}' if at == 0 else '':>9}│")
    yield Line(axis(str(today - timedelta(len(sizes) - 1)), "today", len(sizes)), "plot", f"{0:>9}└")
    yield Line()


def _label(text: str) -> str:
    return printable_line(text).ljust(_LABEL)
