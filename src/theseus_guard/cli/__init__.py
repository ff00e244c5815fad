"""The `theseus` command."""

import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # This runs before each of an agent's tools, and loading a parser of flags would double its time.
    if len(arguments) == 2 and arguments[0] == "agent-hook" and arguments[1].isalpha():
        from theseus_guard.agents import hook

        return hook.main(arguments[1])
    from theseus_guard.cli import commands
    from theseus_guard.console.command import guarded

    return guarded(lambda: commands.run(arguments))
