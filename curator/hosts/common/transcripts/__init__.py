"""Find and read the conversations that the hosts keep. Hooks import `finding` and `opening`."""
