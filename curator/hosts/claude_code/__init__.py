"""Claude Code: its files, transcripts, hooks and judge call."""
