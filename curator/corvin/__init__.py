"""The Corvin check: verdicts, staleness and decay, and the judge."""
