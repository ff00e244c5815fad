"""`theseus agent-hook`. It always exits 0: agents ignore a 1, and take a 2 as an order to block."""

import json
import sys
from argparse import ArgumentParser, Namespace

from theseus_guard.agents.clients import CLIENTS, read_event
from theseus_guard.agents.hook import Turn
from theseus_guard.console.command import CLEAN, Command, guarded, show
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import inert
from theseus_guard.repo.git import Git


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", metavar="AGENT", help=f"who sent the event: {', '.join(CLIENTS)}")


def _answer(args: Namespace) -> int:
    if args.agent not in CLIENTS:
        raise TheseusError(f"agent-hook needs the name of an agent: {', '.join(CLIENTS)}")
    if sys.stdin.isatty():
        raise TheseusError(f"agent-hook reads an event on standard input; `init --agent {args.agent}` sets it up")
    client = CLIENTS[args.agent]
    event = read_event(client, sys.stdin.buffer.read())
    if event is None:
        return CLEAN
    git = Git(event.directory)
    try:
        answer = Turn(git, event, args.config).answer()
    except (TheseusError, OSError) as error:
        # Nobody reads a hook's standard error, and silence would pass for a clean verdict.
        if event.moment == "stop" and client.user_message:
            show(json.dumps({client.user_message: f"Theseus Guard could not check: {inert(str(error))[:500]}"}))
        raise
    text = answer.to_agent
    if answer.to_user and client.user_message:
        show(json.dumps({client.user_message: answer.to_user}))
    elif text:
        show(json.dumps(client.refusal(text) if event.moment == "stop" else client.context(event.name, text)))
    return CLEAN


def _run(args: Namespace) -> int:
    guarded(lambda: _answer(args))
    return CLEAN


COMMANDS = {"agent-hook": Command(_add_arguments, _run)}
