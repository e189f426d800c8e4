"""OpenClaw: its files, transcripts, hooks, plugin and judge call."""
