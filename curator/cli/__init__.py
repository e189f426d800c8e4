"""The command line."""


def main() -> None:
    # Imported here, so that a command that needs no click can start without it.
    from curator.cli.group import curator

    curator(prog_name="curator")
