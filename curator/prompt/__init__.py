"""The prompt under a budget; recall; the novelty gate."""
