"""Decisions: one rule that is written in several places.

1. The `detectors` find each place in a file that spells out a rule. `reading` caches that for each blob.
2. `spelled` groups those places, and `functions` groups copied functions, their fragments and their ports.
3. `ranking` orders the groups by their `evidence`, their places and their `churn`.

`rulings` name or dismiss a group. `following` finds the sites of a named one, and `growth` those that a change adds.
`changes` tells which groups a change grew or thinned, among its `neighbours`; `fields`, who reads and writes a field.

Cannot see a rule in configuration, templates or SQL, or one rule in other words.
"""
