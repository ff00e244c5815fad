"""The `theseus` command. Only the module of the chosen command is imported, so a hook pays for nothing else."""

import sys
from collections.abc import Sequence

# group -> command -> (module, summary)
GROUPS = {
    "Gate a change": {
        "check": ("cli.check", "judge the staged change, a range of commits, or the whole index"),
        "report": ("cli.report", "findings and every measure of a change"),
        "accept": ("cli.accept", "rule that a finding is deliberate"),
        "restore": ("cli.restore", "put dropped reason comments back beside their code"),
        "fix": ("cli.fix", "replace a copy by its original where that is provably the same, and restore reasons"),
        "gitlab": ("cli.gitlab", "judge the change of a GitLab pipeline, and keep one note on its merge request"),
    },
    "Set up": {
        "init": ("cli.init.command", "propose an area map, bless today's groups, add the hook and the CI job"),
        "bless": ("cli.ledger", "record today's duplicate groups in the ledger"),
        "lock": ("cli.ledger", "record the SHA-256 of files that no change may edit"),
        "self-test": ("tools.selftest", "prove that each gate fires, and stays quiet when it should"),
        "schema": ("cli.schema", "print the JSON Schema of the settings, for an editor"),
        "backtest": ("tools.backtest.command", "replay history through the gate"),
        "stats": ("tools.stats.command", "what the gate has done: acceptances, what got past, and the trend"),
    },
    "Find what is there": {
        "find": ("cli.find", "existing functions for a purpose in plain words, best first"),
        "duplicates": ("cli.duplicates", "list duplicate groups, or ask whether a function exists already"),
        "knots": ("tools.structure", "links between areas, and areas that import each other"),
        "shape": ("tools.structure", "complexity of functions and files"),
        "census": ("tools.census.command", "decisions that are written in several places"),
        "cochange": ("tools.cochange.command", "areas that change together"),
        "boilerplate": ("tools.boilerplate.command", "how much of a set of documents is repeated template"),
        "survey": ("tools.survey.command", "all standing measures on one HTML page"),
    },
    "Clear an old mess": {
        "targets": (
            "tools.plan.commands.targets",
            "what to clear next: knots, decisions and complex functions, ranked",
        ),
        "decide": ("tools.plan.commands.decide", "name a decision and its owner, or dismiss it"),
        "ticket": ("tools.plan.commands.ticket", "write the brief for clearing one target"),
    },
    "Work with a coding agent": {
        "agent-hook": ("cli.agent_hook", "answer one event of a coding agent; `init --agent` sets it up"),
        "mcp": ("cli.mcp", "serve the gate and the search as MCP tools"),
    },
    "Judge from outside (these run your code)": {
        "probe": ("tools.judge.commands.probe", "find tests that pin the text or place of code"),
        "replay": ("tools.judge.commands.replay", "run old and new code on the same inputs"),
        "rank": ("tools.judge.commands.rank", "order several attempts at one task"),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}

_EXAMPLES = """Examples:
  theseus init                         set up this repository
  theseus check                        judge what is staged
  theseus report --base main           measure this branch
  theseus duplicates --like - < new.py ask before writing a function
  theseus COMMAND --help               flags of one command

Exit codes: 0 nothing blocks, 1 something blocks, 2 could not check."""


def overview() -> str:
    sections = [
        "\n".join([f"{title}:", *(f"  {name:<12} {summary}" for name, (_, summary) in commands.items())])
        for title, commands in GROUPS.items()
    ]
    return "\n\n".join(["usage: theseus COMMAND [--config FILE] [options]", *sections, _EXAMPLES])


def _dispatch(arguments: list[str]) -> int:
    from argparse import ArgumentParser
    from importlib import import_module

    from theseus_guard import __version__
    from theseus_guard.console.command import CLEAN, COULD_NOT_CHECK, Command, show
    from theseus_guard.model import TheseusError

    # `--config FILE` may come before the command.
    position = 2 if arguments[:1] == ["--config"] else int("".join(arguments[:1]).startswith("--config="))
    name = arguments.pop(position) if len(arguments) > position else ""
    if name in ("", "-h", "--help", "help", "--version"):
        show(f"theseus {__version__}" if name == "--version" else overview())
        return CLEAN if name else COULD_NOT_CHECK
    if name not in COMMANDS:
        from difflib import get_close_matches

        nearest = get_close_matches(name, COMMANDS, n=1, cutoff=0)[0]
        raise TheseusError(f"unknown command '{name}'; did you mean '{nearest}'? `theseus --help` lists them")
    module, summary = COMMANDS[name]
    command: Command = import_module(f"theseus_guard.{module}").COMMANDS[name]
    parser = ArgumentParser(prog=f"theseus {name}", description=summary[0].upper() + summary[1:] + ".")
    command.add_arguments(parser)
    parser.add_argument("--config", metavar="FILE", help="use these settings on both sides of the change")
    return command.run(parser.parse_args(arguments))


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # This runs before each of an agent's tools, and loading a parser of flags would double its time.
    if len(arguments) == 2 and arguments[0] == "agent-hook" and arguments[1].isalpha():
        from theseus_guard.agents import hook

        return hook.main(arguments[1])
    from theseus_guard.console.command import guarded

    return guarded(lambda: _dispatch(arguments))
