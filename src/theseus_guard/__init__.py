"""Theseus Guard: stops copied functions, relabelled architecture and lost reasons. Programs use `theseus_guard.api`."""

__version__ = "0.3.0"  # a ledger names the release that blessed it, so each release needs its own
