"""The health of retrieval. Nothing here writes inside the workspace."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date

from curator.api.schema import SCHEMA
from curator.jobs.drill import Drill, Tally, drill_on, past_drills
from curator.jobs.forecast import Forecast, forecast
from curator.jobs.hooking import Hooks
from curator.jobs.runs import run_journal
from curator.jobs.setup import Item, check_setup
from curator.jobs.usage import Usage, usage
from curator.journal import JournalError
from curator.scanning.report import Report
from curator.scanning.scan import with_index


@dataclass(frozen=True, slots=True)
class Health:
    as_of: date
    usage: Usage
    drill: Drill
    past_drills: list[Tally]
    forecast: Forecast
    setup: list[Item]


def examine(report: Report, hooks: Hooks) -> Health:
    """`hooks` comes from `curator.installing.status.hooks_of(report.workspace)`."""
    workspace, today = report.workspace, report.as_of
    used, drilled = with_index(
        workspace, today, lambda index: (usage(index, hooks.calls, today), drill_on(index, report))
    )
    past = []
    # The scan has reported a journal that cannot be read.
    with suppress(JournalError):
        past = past_drills(run_journal(workspace))
    return Health(today, used, drilled, past, forecast(workspace, today), check_setup(report, hooks, used))


def health_data(health: Health) -> dict[str, object]:
    data = asdict(health, dict_factory=_with_plain_dates)
    data["drill"] = {**health.drill, "history": data.pop("past_drills")}
    return {"schema": SCHEMA, **data}


def _with_plain_dates(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {name: str(value) if isinstance(value, date) else value for name, value in fields}
