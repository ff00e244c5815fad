"""One round of the method: pick a target, brief it, and score it.

1. `subjects` are what can be cleared: decisions, knots and complex functions. `targets` ranks them.
2. `brief` fills a ticket from the repository, with `owners`, `differences`, `surroundings` and what is to be
   `judged`. Its front matter is a `prediction`.
3. `scoring` measures each line of the prediction on a change: `counting` follows the subject, and `results` reads what
   `replay` and `probe` found. `held` finds the ticket that a pull request works from.

Cannot see which of two differing sites is right, or who should own a rule: the ticket asks.
"""
