"""Code that is written again instead of reused. A change is judged like this:

1. `lineage` traces each function to the one that it was, so that a move or an edit is not new. `novelty` does the same
   for runs of tokens. `comparison` holds both results.
2. `candidates` names the few files in which a twin could be, from the text index. Only those are parsed.
3. `clones` joins whole functions with the same body into groups, less the `idioms` that nobody would merge.
4. `resemblance` sets each other new function beside its `near` neighbours: a copy with `padding` or a few edits, or one
   that does the `same_job`, going by its `terms`. For an edited one, `steps` asks recent history.
   `packages` says whether the twin could be called at all.
5. `pastes` looks for `repeats` of the added runs, and `fragments` says which are worth a finding and where they lie.

`allowance` sets the groups against the ledger. `search` and `purpose` answer "does this exist already?".

Cannot see code outside functions, a copy in another family of languages, or one job done with other calls and words.
"""
