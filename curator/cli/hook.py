"""Only for the help: `main` runs a hook before click is imported."""

import click


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="HOST [--workspace DIR]", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Answer a host's event. `curator install` sets this up.

    HOST is openclaw, claude-code, codex, gemini or hermes, and the event comes on standard input. It
    always exits with 0, and gives up after 2 seconds.

    \b
    Examples:
      curator hook claude-code < event.json
    """
    from curator.hooks import main

    main(list(arguments))
