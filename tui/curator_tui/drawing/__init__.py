"""What is shown of findings, entries and edits. Nothing here reads a file or parses markup."""
