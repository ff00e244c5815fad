"""Source bytes -> what the rules know about code. Only this package knows a syntax tree or names a language."""
