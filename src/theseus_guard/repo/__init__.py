"""Git objects, and the facts read from them."""
