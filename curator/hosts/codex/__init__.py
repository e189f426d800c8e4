"""Codex: its transcripts and judge call."""
