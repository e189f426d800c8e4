"""What the hosts share for finding and reading their conversations."""
