"""`theseus targets`, `decide` and `ticket`."""
