"""Passages of the raw record, their index, and search."""
