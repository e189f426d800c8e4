"""Any other folder with a MEMORY.md."""
