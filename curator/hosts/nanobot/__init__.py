"""nanobot: its files and transcripts."""
