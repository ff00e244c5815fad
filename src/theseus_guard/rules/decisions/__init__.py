"""The rule `decision`. A decision is one rule of the business that is written in several places, its *sites*.

A team names a decision and its owner with `theseus decide`, which stores a *ruling*. A change then blocks like this:

1. `check` reads the `rulings` of the change's target. Without any, it stops here.
2. `growth` picks the changed files whose edited lines hold a word of a named decision.
3. The `detectors` find each place in those files that spells out a rule, and `following` tells which are its sites.
   It asks the `finders`, which go by what the ruling recorded (`marks`) and by what the owner says today.
4. If the files have more sites than they had, each new one is a finding. It blocks if it says what the ruling
   recorded, and warns if it is only like that. The owner may take in a first site, and moving one is no gain.

The report and the census group sites that nobody has named: `spelled` groups literals, and `functions` groups copied
code. `changes` tells which groups a change grew or thinned, reading only its `neighbours`.

Cannot see a rule in configuration, templates or SQL, or one rule in other words.
"""
