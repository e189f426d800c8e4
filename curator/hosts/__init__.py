"""What each agent host loads, and its limits: one host, one place."""
