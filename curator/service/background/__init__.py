"""Unattended runs and their schedule."""
