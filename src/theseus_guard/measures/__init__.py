"""One pure module per measure: facts in, numbers out."""
