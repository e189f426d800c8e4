"""Labels from the journal, and the order of findings that is learned from them."""
