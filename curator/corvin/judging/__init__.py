"""The judge's side of a Corvin check: the packets that it gets, and the checks on what it says."""
