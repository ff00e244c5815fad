"""The table of commands. Only the module of the chosen one is imported, so a hook pays for nothing else."""

from importlib import import_module

from theseus_guard import __version__
from theseus_guard.console.command import CLEAN, COULD_NOT_CHECK, Command, new_parser, show
from theseus_guard.model import TheseusError

# Each command has a module, and a summary.
COMMANDS = {
    "init": ("cli.init.command", "propose an area map, bless today's groups, add the hook and the CI job"),
    "check": ("cli.check", "judge the staged change, a range of commits, or the whole index"),
    "fix": ("cli.fix", "replace a copy by its original where that is safe, and restore reasons"),
    "accept": ("cli.accept", "rule that a finding is deliberate"),
    "find": ("cli.find", "existing functions for a purpose in plain words, best first"),
    "backtest": ("tools.backtest.command", "replay history through the gate"),
    "report": ("cli.report", "findings and every measure of a change"),
    "restore": ("cli.restore", "put dropped reason comments back beside their code"),
    "gitlab": ("cli.gitlab", "judge the change of a GitLab pipeline, and keep one note on its merge request"),
    "bless": ("cli.ledger", "record today's duplicate groups in the ledger"),
    "lock": ("cli.ledger", "record the SHA-256 of files that no change may edit"),
    "self-test": ("tools.selftest", "prove that each gate fires, and stays quiet when it should"),
    "schema": ("cli.schema", "print the JSON Schema of the settings, for an editor"),
    "stats": ("tools.stats.command", "what the gate has done: acceptances, what got past, and the trend"),
    "duplicates": ("cli.duplicates", "list duplicate groups, or ask whether a function exists already"),
    "knots": ("tools.structure", "links between areas, and areas that import each other"),
    "shape": ("tools.structure", "complexity of functions and files"),
    "census": ("tools.census.command", "decisions that are written in several places"),
    "cochange": ("tools.cochange.command", "areas that change together"),
    "boilerplate": ("tools.boilerplate.command", "how much of a set of documents is repeated template"),
    "survey": ("tools.survey.command", "all standing measures on one HTML page"),
    "targets": ("tools.plan.commands.targets", "what to clear next: knots, decisions and complex functions"),
    "decide": ("tools.plan.commands.decide", "name a decision and its owner, or dismiss it"),
    "ticket": ("tools.plan.commands.ticket", "write the brief for clearing one target"),
    "agent-hook": ("cli.agent_hook", "answer one event of a coding agent; `init --agent` sets it up"),
    "mcp": ("cli.mcp", "serve the gate and the search as MCP tools"),
    "lsp": ("cli.lsp", "show the findings in an editor, as a language server"),
    "probe": ("tools.judge.commands.probe", "find tests that pin the text or place of code"),
    "replay": ("tools.judge.commands.replay", "run old and new code on the same inputs"),
    "rank": ("tools.judge.commands.rank", "order several attempts at one task"),
}

FOR_EVERYONE = ("init", "check", "fix", "accept", "find", "backtest")
GROUPS = {
    "Review a change": ("report", "restore", "gitlab"),
    "Keep the gate": ("bless", "lock", "self-test", "schema", "stats"),
    "Measure the code": ("duplicates", "knots", "shape", "census", "cochange", "boilerplate", "survey"),
    "Clear an old mess": ("targets", "decide", "ticket"),
    "Agents and editors": ("agent-hook", "mcp", "lsp"),
    "Run and compare code": ("probe", "replay", "rank"),
}


def overview() -> str:
    return "\n".join(
        [
            "usage: theseus COMMAND [--config FILE] [options]",
            "",
            *(f"  {name:<10} {COMMANDS[name][1]}" for name in FOR_EVERYONE),
            "",
            *(f"{title + ':':<22} {', '.join(names)}" for title, names in GROUPS.items()),
            "",
            "`theseus COMMAND --help` explains a command.",
            "Exit codes: 0 nothing blocks, 1 something blocks, 2 could not check.",
        ]
    )


def _take_name(arguments: list[str]) -> str:
    """Takes the name of the command out of the arguments. `--config FILE` may come before it."""
    position = 0
    if arguments and arguments[0] == "--config":
        position = 2
    elif arguments and arguments[0].startswith("--config="):
        position = 1
    return arguments.pop(position) if len(arguments) > position else ""


def run(arguments: list[str]) -> int:
    name = _take_name(arguments)
    if name in ("", "-h", "--help", "help", "--version"):
        show(f"theseus {__version__}" if name == "--version" else overview())
        return CLEAN if name else COULD_NOT_CHECK
    if name not in COMMANDS:
        from difflib import get_close_matches

        nearest = get_close_matches(name, COMMANDS, n=1, cutoff=0)[0]
        raise TheseusError(f"unknown command '{name}'; did you mean '{nearest}'? `theseus --help` lists them")
    module, summary = COMMANDS[name]
    command: Command = import_module(f"theseus_guard.{module}").COMMANDS[name]
    parser = new_parser(f"theseus {name}", summary[0].upper() + summary[1:] + ".")
    command.add_arguments(parser)
    parser.add_argument("--config", metavar="FILE", help="use these settings on both sides of the change")
    return command.run(parser.parse_args(arguments))
