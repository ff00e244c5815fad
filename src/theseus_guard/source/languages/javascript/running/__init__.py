"""What `replay` and `probe` need from the syntax of a JavaScript or TypeScript file. No check imports this.

- `additions` adds the statements that measure coverage, capture calls and expose private names.
- `layout`, `local_names` and `move` are the rewrites of the probe, which keep behaviour.
- `callables` lists the functions for a draft of scenarios, with `guesses` at their inputs.
"""
