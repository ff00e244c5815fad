"""Kept until the notice on settings imports it from `boundaries`."""

from theseus_guard.rules.areas.boundaries import renamed_rows

__all__ = ["renamed_rows"]
