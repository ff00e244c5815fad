"""Judges a change from outside. This is the only code that runs the user's code, always in a `scratch` copy.

- `probe` applies `rewrites` that keep behaviour, and names the tests that fail all the same.
- `replay` runs the old and the new code on the same inputs, with the helpers in `inside`, and lists the `differences`.
  `scaffold` drafts its scenario file, with `guesses` at the inputs.
- `rank` runs the locked tests on each of several attempts, and orders them in `standings`.

Cannot see behaviour that no test or scenario reaches.
"""
