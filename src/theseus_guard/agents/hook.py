"""Answers one event, whichever agent sent it.

The event before a tool comes at every step, so it is answered here, with no import of git or the gate.
"""

import atexit
import gc
import json
import sys

from theseus_guard.agents.clients import CLIENTS, Json
from theseus_guard.agents.conversation import Conversation, conversation_of, file_name, note_whereabouts
from theseus_guard.agents.events import Event, read_event
from theseus_guard.agents.reserved import reserved_for_the_user


def main(agent: str, config: str | None = None) -> int:
    """Reads the event on standard input and prints the answer. It gives 0: agents take a 2 as an order to block."""
    atexit.register(gc.freeze)  # or the interpreter would search all objects for cycles as it ends
    answer: Json = {}
    try:
        event = _event_from(agent)
        if event is not None:
            _respond(agent, event, config, answer)
    except Exception as error:  # our own failure must never stop the agent
        from theseus_guard.output.plain import inert

        print(f"theseus: {inert(str(error))}", file=sys.stderr)
    if answer:
        print(json.dumps(answer))
    return 0


def _event_from(agent: str) -> Event | None:
    if agent not in CLIENTS:
        raise ValueError(f"agent-hook needs the name of an agent: {', '.join(CLIENTS)}")
    if sys.stdin.isatty():
        raise ValueError(f"agent-hook reads an event on standard input; `init --agent {agent}` sets it up")
    return read_event(CLIENTS[agent], sys.stdin.buffer.read())


def _respond(agent: str, event: Event, config: str | None, answer: Json) -> None:
    """Adds to `answer` step by step, so that what is known is said even if a later step fails."""
    hook = event.hook
    answer.update(hook.always or {})
    reason = reserved_for_the_user(event.tool) if hook.moment == "before tool" else ""
    if reason and hook.to_agent:
        answer.update(hook.to_agent(event.name, reason))
    conversation = conversation_of(event)
    if conversation is None:
        raise ValueError(f"{event.folder} is not in a git working tree")
    if hook.moment == "before tool":
        _before_tool(conversation, event, will_run=not reason)
        return
    from theseus_guard.agents.turn import answer_to
    from theseus_guard.console.command import CLEAN, guarded

    def take_turn() -> int:
        answer.update(answer_to(agent, conversation, event, config))
        return CLEAN

    guarded(take_turn)


def _before_tool(conversation: Conversation, event: Event, will_run: bool) -> None:
    """Takes the base of a checkout that the tool enters, and notes the time, to know later what the tool wrote."""
    conversation.mark("turn")  # the hook may have been set up in the middle of one
    for root in conversation.checkouts_named(event):
        if not conversation.checkout_folder(root).has("start"):
            from theseus_guard.agents.checkout import Checkout

            Checkout(conversation, root).enter()
    # Codex leaves a slow command running, and shows that only by sending no event after it.
    if will_run and event.tool.commands and not event.tool.edited:
        conversation.mark(file_name("running", event.tool.call))
    conversation.write(file_name("tool", event.actor), None)
    note_whereabouts(event)
