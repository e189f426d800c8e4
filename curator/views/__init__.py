"""Results as text for people, shared by the command line and the app."""
