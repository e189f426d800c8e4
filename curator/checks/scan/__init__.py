"""One scan, from files to report."""
