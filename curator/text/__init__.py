"""Words, dates, cues and credentials in plain strings. Nothing here knows about files."""
