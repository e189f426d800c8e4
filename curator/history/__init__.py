"""Each entry's lineage through git."""
