"""The second opinion: packets for a model, the ways to reach one, and the checks on what it says."""
