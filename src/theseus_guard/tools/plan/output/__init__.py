"""Targets and tickets as text, JSON and Markdown."""
