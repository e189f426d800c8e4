from datetime import date, datetime, timedelta
from pathlib import Path

import click

import curator
from curator.cli.options import report_options, transcripts_option
from curator.cli.output import finish
from curator.errors import CuratorError


@click.command("snooze")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@report_options
@transcripts_option
@click.option("--days", type=click.IntRange(1, 3650), metavar="N", help="For how long. The default is 14.")
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="The day they return.")
def command(
    ids: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    days: int | None,
    until: datetime | None,
) -> None:
    """Put findings off until a later day.

    \b
    Examples:
      curator snooze 3fa81c07
      curator snooze 3fa81c07 --until 2026-06-01
    """
    from curator.service import review

    if days and until:
        raise CuratorError("Give --days or --until, not both.")
    report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    try:
        day = until.date() if until else report.as_of + timedelta(days or review.SNOOZE_DAYS)
    except OverflowError as error:
        raise CuratorError("That day lies past the end of the calendar.") from error
    finish(review.snooze(report, ids, until=day), as_json)
