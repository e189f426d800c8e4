"""The health of retrieval. Nothing here writes inside the workspace."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from curator.checks.scan.scanner import with_index
from curator.corvin.report import Report
from curator.service.background.records import run_journal
from curator.service.doctor.drill import Drill, Tally, drill_on, past_drills
from curator.service.doctor.forecast import Forecast, forecast
from curator.service.doctor.hooks import hooks_of
from curator.service.doctor.item import Item
from curator.service.doctor.profiles import profile_items
from curator.service.doctor.setup import check_setup
from curator.service.doctor.usage import Usage, usage
from curator.service.schema import SCHEMA
from curator.workspace.journal import JournalError


@dataclass(frozen=True, slots=True)
class Health:
    as_of: date
    usage: Usage
    drill: Drill
    past_drills: list[Tally]
    forecast: Forecast
    setup: list[Item]


def examine(report: Report, started_in: Path | None = None) -> Health:
    workspace, today = report.workspace, report.as_of
    hooks = hooks_of(workspace)
    used, drilled = with_index(
        workspace, today, lambda index: (usage(index, hooks.calls, today), drill_on(index, report))
    )
    past = []
    # The scan has reported a journal that cannot be read.
    with suppress(JournalError):
        past = past_drills(run_journal(workspace))
    setup = [*check_setup(report, hooks, used, started_in), *profile_items(workspace)]
    return Health(today, used, drilled, past, forecast(workspace, today), setup)


def health_data(health: Health) -> dict[str, object]:
    data = asdict(health, dict_factory=_with_plain_dates)
    data["drill"] = {**health.drill, "history": data.pop("past_drills")}
    return {"schema": SCHEMA, **data}


def setup_data(items: list[Item]) -> dict[str, object]:
    """All that can be said where there is no workspace."""
    return {"schema": SCHEMA, "setup": [asdict(item) for item in items]}


def _with_plain_dates(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {name: str(value) if isinstance(value, date) else value for name, value in fields}
