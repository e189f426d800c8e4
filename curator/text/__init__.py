"""Text: decoding it, and the words, dates, cues and credentials in it. Nothing here knows a workspace."""
