from pathlib import Path

import click

from curator.cli.options import format_option, ignored_as_of_option, print_json, workspace_option


@click.command("feedback")
@workspace_option
@ignored_as_of_option
@format_option
def command(workspace: Path | None, as_json: bool) -> None:
    """Show what your decisions have taught the queue.

    It counts the labels by source and class, and scores the learned order beside the default one on labels
    that were held out. Nothing in the workspace is changed.

    \b
    Examples:
      curator feedback
      curator feedback --format json
    """
    from curator.service.feedback.report import feedback, feedback_data

    found = feedback(workspace)
    if as_json:
        print_json(feedback_data(found))
    else:
        from curator.views.feedback import print_feedback
        from curator.views.page import Page

        print_feedback(Page(), found)
