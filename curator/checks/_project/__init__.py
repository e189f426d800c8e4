"""Checks entries against a project's manifests and branches: its commands, versions and open work."""
