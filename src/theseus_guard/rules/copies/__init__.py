"""Code that is written again instead of reused. `check` judges a change in these steps:

1. `comparison` says which functions are new, and `novelty` which tokens are. Moved or edited code is not new.
2. `candidates` names the few files in which a twin could be. Only those are parsed.
3. `clones` joins functions whose bodies have one hash, if they reach its floor. `duplicates` blocks the new members
   of such a group, and warns when one member drifts. `idioms` says which groups nobody would merge.
4. `new_code` takes all other added code, and `surroundings` picks the functions that share its phrases or its words.
5. `alignment` lines up each such pair, without its `padding`, and `evidence` records what agrees and what differs.
6. `verdict` turns that record into a rule and a level. `exemptions` may lower the level.
7. `findings` says each copy once, on the lines that `spans` finds for it.

Beside these, `steps` catches a duplicate that was made over several commits, and `data` a copied type or table.
`blessed`, `blessing`, `allowance` and `unseen` deal with the ledger. `listing`, `search`, `purpose` and `explain`
answer the commands `duplicates` and `find`.

Cannot see a copy in another family of languages, or one job done with other words under another name.
"""
