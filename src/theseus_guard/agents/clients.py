"""One table for each agent: what its events are called, how it is answered, and where its settings are."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from theseus_guard.model import TheseusError

Json = dict[str, Any]
Moment = Literal["start", "edit", "stop"]  # of a conversation or a turn; after a tool ran; when the agent wants to stop

_MISSING = "Theseus Guard could not check: the agent cannot run theseus. Install it on the PATH."
_SECONDS = 120  # the first run in a large repository fills the cache


class Hook(NamedTuple):
    moment: Moment
    matcher: str = ""  # the tools that can write; empty for all
    telltale: str = ""  # the field by which to know it, where events come without their name


class Client(NamedTuple):
    title: str
    hooks: Mapping[str, Hook]  # by the name of the event
    context: Callable[[str, str], Json]  # from the event's name and our text: adds to what the model reads
    refusal: Callable[[str], Json]
    entry: Callable[[str, Hook], Json]  # from our command and an event: one item in the settings
    hooks_file: str
    servers_file: str
    instructions: tuple[str, ...] = ("AGENTS.md",)  # the first that exists, or else the first
    hooks_version: int = 0  # which its settings must state
    user_message: str = ""  # the field of an answer that the user is shown
    next_step: str = ""


class Event(NamedTuple):
    name: str
    moment: Moment
    conversation: str
    directory: str
    was_refused: bool | None  # this stop follows a refused one; None if the agent does not say


class Answer(NamedTuple):
    to_agent: str = ""
    to_user: str = ""


def _specific_output(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _block(text: str) -> Json:
    return {"decision": "block", "reason": text}


def _group(command: str, hook: Hook, timeout: int = _SECONDS) -> Json:
    # For a colleague who lacks us, or has a release without the command, the agent goes on.
    otherwise = "exit 0" if hook.moment == "edit" else f"echo '{json.dumps({'systemMessage': _MISSING})}'"
    handler = {"type": "command", "command": f"{command} || {otherwise}", "timeout": timeout}
    return {"matcher": hook.matcher, "hooks": [handler]} if hook.matcher else {"hooks": [handler]}


def _copilot_entry(command: str, hook: Hook) -> Json:
    shells = {"bash": f"{command} || exit 0", "powershell": f"try {{ {command} }} catch {{}}; exit 0"}
    return {"type": "command", **shells, "timeoutSec": _SECONDS}


CLIENTS = {
    "claude": Client(
        "Claude Code",
        {
            "SessionStart": Hook("start"),
            "UserPromptSubmit": Hook("start"),
            "PostToolUse": Hook("edit", "Write|Edit|MultiEdit|Bash|PowerShell|mcp__.*"),
            "PostToolUseFailure": Hook("edit", "Bash|PowerShell"),  # a command can write, and then fail
            "Stop": Hook("stop"),
        },
        _specific_output,
        _block,
        _group,
        ".claude/settings.json",
        ".mcp.json",
        ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),  # a new CLAUDE.md would hide AGENTS.md from it
        user_message="systemMessage",
        next_step="start it again, and approve the server when it asks",
    ),
    "codex": Client(
        "Codex",
        {
            "SessionStart": Hook("start"),
            "UserPromptSubmit": Hook("start"),
            "PostToolUse": Hook("edit"),
            "Stop": Hook("stop"),
        },
        _specific_output,
        _block,
        _group,
        ".codex/hooks.json",
        ".codex/config.toml",
        user_message="systemMessage",
        next_step="trust the project, then the hooks with /hooks; until then it skips them",
    ),
    "gemini": Client(
        "Gemini CLI",
        {
            "SessionStart": Hook("start"),
            "BeforeAgent": Hook("start"),
            "AfterTool": Hook("edit", "write_file|replace|run_shell_command|mcp_.*"),
            "AfterAgent": Hook("stop"),
        },
        _specific_output,
        _block,
        lambda command, hook: _group(command, hook, _SECONDS * 1000),
        ".gemini/settings.json",
        ".gemini/settings.json",
        ("GEMINI.md",),
        user_message="systemMessage",
        next_step="start it again, and trust the folder",
    ),
    "copilot": Client(
        "Copilot CLI",
        {
            "sessionStart": Hook("start", telltale="source"),
            "userPromptSubmitted": Hook("start", telltale="prompt"),
            "postToolUse": Hook("edit", telltale="toolName"),
            "agentStop": Hook("stop", telltale="stopReason"),
        },
        lambda event, text: {"additionalContext": text},
        _block,
        _copilot_entry,
        ".github/hooks/theseus.json",
        ".mcp.json",
        hooks_version=1,
        next_step="start it again, and trust the folder",
    ),
    "cursor": Client(
        "Cursor",
        {"sessionStart": Hook("start"), "postToolUse": Hook("edit"), "stop": Hook("stop")},
        lambda event, text: {"additional_context": text},
        lambda text: {"followup_message": text},
        lambda command, hook: {"command": f"{command} || exit 0", "timeout": _SECONDS},
        ".cursor/hooks.json",
        ".cursor/mcp.json",
        hooks_version=1,
        next_step="trust the workspace, and switch the server on in its settings",
    ),
}


def _first(sent: Json, *fields: str) -> Any:
    return next((sent[field] for field in fields if sent.get(field) not in (None, "")), None)


def read_event(client: Client, raw: bytes) -> Event | None:
    """None for an event that asks nothing of us."""
    try:
        sent = json.loads(raw)
    except ValueError as error:
        raise TheseusError(f"the event on standard input is not JSON: {error}") from error
    if not isinstance(sent, dict):
        raise TheseusError("the event on standard input is not a JSON object")
    known = (name for name, hook in client.hooks.items() if hook.telltale and hook.telltale in sent)
    name = sent.get("hook_event_name") or next(known, "")
    if name not in client.hooks or sent.get("status") in ("aborted", "error"):
        return None
    refusals = _first(sent, "stop_hook_active", "loop_count")
    return Event(
        name,
        client.hooks[name].moment,
        str(_first(sent, "conversation_id", "session_id", "sessionId")),
        sent.get("cwd") or next(iter(sent.get("workspace_roots") or ()), "."),
        None if refusals is None else bool(refusals),
    )
