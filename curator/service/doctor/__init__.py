"""The health of the set-up and of retrieval."""
