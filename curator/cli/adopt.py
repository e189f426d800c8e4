from pathlib import Path

import click

from curator.cli.options import ignored_as_of_option, workspace_option


@click.command("adopt")
@workspace_option
@ignored_as_of_option
def command(workspace: Path | None) -> None:
    """Vouch for a journal that came with a copy.

    A .curator folder that you did not begin may be a stranger's, so its overlays, edits and opinions have no
    effect. Adopt it if it is your own, such as after restoring a backup on a new machine. Its records can
    then change the prompt, and `undo` can write their text.

    \b
    Examples:
      curator log --diff
      curator adopt
    """
    from curator.api.audit import open_workspace
    from curator.journal import Journal
    from curator.text.terminal import printable_line

    journal = Journal(open_workspace(workspace))
    is_tracked = journal.adopt()
    click.echo(printable_line(f"The journal in {journal.folder} counts as yours."))
    if is_tracked:
        click.echo("Git tracks it, so a commit can publish what it records of your memory.")
