"""`theseus probe`, `replay` and `rank`."""
