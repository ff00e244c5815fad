"""Source bytes -> what the rules know about code. No rule knows a syntax tree, or names a language."""
