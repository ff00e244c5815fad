"""`theseus boilerplate`: how much of a set of documents is repeated template."""
