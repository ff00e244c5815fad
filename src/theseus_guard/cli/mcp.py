"""`theseus mcp`."""

from argparse import Namespace

from theseus_guard.cli.init.agents import MCP_IS_MISSING
from theseus_guard.console.command import CLEAN, Command
from theseus_guard.model import TheseusError


def _run(args: Namespace) -> int:
    try:
        from theseus_guard.agents.server import server_for
    except ImportError as error:
        raise TheseusError(f"{error}; {MCP_IS_MISSING}") from error
    server_for(".", args.config).run()
    return CLEAN


COMMANDS = {"mcp": Command(lambda parser: None, _run)}
