"""Decisions: one rule that is written in several places.

Cannot see a rule in configuration, templates or SQL, a copy of part of a function, or one rule in other words.
"""
