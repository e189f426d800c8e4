"""Results as text for people. Only this package imports rich."""
