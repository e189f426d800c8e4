"""What the hosts share. Nothing here imports a particular host."""
