"""Hermes Agent: its files, transcripts, hooks and judge call."""
