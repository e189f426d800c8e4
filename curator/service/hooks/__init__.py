"""What the hooks answer at the start, at a message and before a tool."""
