from dataclasses import replace
from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import (
    complete_check,
    dry_run_option,
    report_options,
    transcripts_option,
    write_anyway_option,
)
from curator.cli.output import finish
from curator.errors import CuratorError
from curator.text.plurals import counted


@click.command("apply")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@report_options
@transcripts_option
@click.option("--all", "everything", is_flag=True, help="Every safe fix: those that can be proved right.")
@click.option(
    "--check",
    "checks",
    multiple=True,
    metavar="NAME",
    shell_complete=complete_check,
    help="Every safe fix of this check.",
)
@click.option("--unsafe", is_flag=True, help="With --all or --check, the other fixes too, but no model's.")
@click.option(
    "--text", help="Your own text for the entry, with its list marker. Empty, it archives the entry."
)
@dry_run_option
@click.option("--commit", is_flag=True, help="Commit the files that were changed, and nothing else.")
@write_anyway_option
def command(
    ids: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    everything: bool,
    checks: tuple[str, ...],
    unsafe: bool,
    text: str | None,
    dry_run: bool,
    commit: bool,
    write_anyway: bool,
) -> None:
    """Apply the fixes of findings.

    Each ID is a finding's, from `curator scan`. A fix whose entry has changed, or that overlaps another, is
    refused, and the rest go on. `curator undo` takes them back.

    \b
    Examples:
      curator apply 3fa81c07 --dry-run
      curator apply 3fa81c07 --text "- The shop runs on Postgres 16."
      curator apply --check duplicate --commit
    """
    from curator.service import review
    from curator.service.scan import find_check

    wanted = {find_check(name).name for name in checks}
    if bool(ids) == bool(everything or wanted):
        raise CuratorError("Give either the ids of findings, or --all or --check.")
    if text is not None and not ids:
        raise CuratorError("Your own text can replace one entry at a time; give one finding.")
    if unsafe and ids:
        raise CuratorError(
            "--unsafe goes with --all or --check. A fix that you name by its id needs no flag."
        )
    report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    chosen, left = (list(ids), 0) if ids else review.fixes_in_bulk(report, wanted, unsafe=unsafe)
    result = review.apply(
        report,
        chosen,
        text=text,
        dry_run=dry_run,
        commit=commit,
        write_anyway=write_anyway,
        model_fixes=bool(ids),
    )
    if left:
        how = "`curator review` or `curator apply ID`" + ("" if unsafe else ", or add --unsafe")
        note = f"Left alone: {counted(left, 'fix', 'fixes')} that cannot be proved right. Use {how}."
        result = replace(result, notes=(*result.notes, note))
    finish(result, as_json, "There is no safe fix to apply." if left else "There is no fix to apply.")
