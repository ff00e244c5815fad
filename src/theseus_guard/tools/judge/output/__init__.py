"""The results of `probe`, `replay` and `rank` as text and JSON."""
