"""Turn a fix into new bytes, write them safely, and undo them."""
