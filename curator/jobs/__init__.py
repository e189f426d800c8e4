"""Work over a whole workspace, such as measuring the health of its retrieval."""
