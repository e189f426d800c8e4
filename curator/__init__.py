"""A memory curator for AI-agent workspaces."""
