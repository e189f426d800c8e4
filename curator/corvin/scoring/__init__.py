"""Staleness and decay, with their reasons."""
