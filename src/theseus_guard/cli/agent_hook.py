"""`theseus agent-hook`."""

from argparse import ArgumentParser

from theseus_guard.agents import hook
from theseus_guard.agents.clients import CLIENTS
from theseus_guard.console.command import Command


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", metavar="AGENT", help=f"who sent the event: {', '.join(CLIENTS)}")


COMMANDS = {"agent-hook": Command(_add_arguments, lambda args: hook.main(args.agent, args.config))}
