"""`theseus survey`: every standing measure on one page."""
