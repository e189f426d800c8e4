"""The prompt under a budget."""
