"""One check a file: its code, its explanation and its examples."""
