"""What a team records in `.theseus/`: blessed copies, accepted findings and locks."""
