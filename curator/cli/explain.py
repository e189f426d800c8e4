import click

from curator.cli.options import (
    complete_check,
    format_option,
    ignored_as_of_option,
    ignored_workspace_option,
    print_json,
)


@click.command("explain")
@click.argument("name", metavar="[CHECK]", required=False, shell_complete=complete_check)
@format_option
@ignored_workspace_option
@ignored_as_of_option
def command(name: str | None, as_json: bool) -> None:
    """Say what a check looks for, or list the checks.

    \b
    Examples:
      curator explain
      curator explain outdated
    """
    from curator.service.results import CHECKS
    from curator.service.scan import find_check

    checks = list(CHECKS.values()) if name is None else [find_check(name)]
    if as_json:
        from curator.service.schema import checks_data

        print_json(checks_data(checks))
        return
    from curator.views.checks import print_check, print_checks
    from curator.views.page import Page

    if name is None:
        print_checks(Page(), checks)
    else:
        print_check(Page(), checks[0])
