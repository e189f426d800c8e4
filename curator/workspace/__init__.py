"""Find and read the files; turn Markdown into entries with exact spans."""
