"""The typed API that every front calls."""
