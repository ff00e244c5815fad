"""`theseus cochange`: areas that change together."""
