"""Judges a change from outside. This is the only code that runs the user's code, always in a `scratch` copy.

- `probe` applies `rewrites` that keep behaviour, and names the tests that fail all the same.
- `replay` runs the old and the new code on the same inputs, and lists the `differences`. Its two `runtimes` use the
  helpers in `inside` and in `inside_node`, whose `records` it reads. `drafts` writes a first scenario file.
- `rank` runs the `locked_tests` on each of several attempts, and orders them in `standings`.

Cannot see behaviour that no test or scenario reaches.
"""
