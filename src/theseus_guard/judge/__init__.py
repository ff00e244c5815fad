"""Probe, replay and rank: the only code that runs the code of the user."""
