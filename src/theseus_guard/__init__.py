"""Theseus Guard: stops copied functions, relabelled architecture and lost reasons."""

__version__ = "0.1.0"
