"""What every front calls: the command line, the app and Python programs."""
