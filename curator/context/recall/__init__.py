"""The earlier notes that bear on a message."""
