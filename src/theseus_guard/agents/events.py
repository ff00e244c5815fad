"""Reads any agent's event into one form."""

import json
import os
from typing import Any, NamedTuple

from theseus_guard.agents.clients import Client, Hook, Json
from theseus_guard.agents.shell import Command, commands_in, only_reads

MAIN = ""  # the actor that is no subagent

_EDIT_WORDS = ("write", "edit", "create", "replace", "patch", "insert", "delete", "remove", "move", "rename")
_READ_WORDS = ("read", "view", "grep", "glob", "list", "search", "fetch")
_PATH_FIELDS = ("file_path", "filePath", "path", "notebook_path", "files", "source", "destination", "replacements")
_PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Tool(NamedTuple):
    """One call of a tool. Every path is absolute."""

    name: str
    call: str  # the same before and after it, where the agent gives one
    edited: list[str]  # the files that an edit tool names
    commands: list[Command]  # what a shell runs
    in_background: bool
    result: object

    @property
    def may_write_anywhere(self) -> bool:
        if self.edited:
            return False
        if self.commands:
            return any(command.outputs or not only_reads(command) for command in self.commands)
        return not _has_word(self.name, _READ_WORDS)


class Event(NamedTuple):
    name: str
    hook: Hook
    conversation: str
    actor: str  # `MAIN`, or the id of a subagent
    folder: str  # where the actor is now
    roots: list[str]  # the folders that the user gave the conversation, where the agent says
    tool: Tool
    prompt: str
    has_background_tasks: bool | None  # None if the agent does not say


def read_event(client: Client, raw: bytes) -> Event | None:
    """Gives None for an event that asks nothing of us, and raises ValueError for what is no event."""
    try:
        sent = json.loads(raw)
    except ValueError as error:
        raise ValueError(f"the event on standard input is not JSON: {error}") from error
    if not isinstance(sent, dict):
        raise ValueError("the event on standard input is not a JSON object")
    name = _name_of(client, sent)
    hook = client.hooks.get(name) or client.other_hooks.get(name)
    if hook is None or sent.get("status") in ("aborted", "error") or sent.get("source") == "compact":
        return None
    roots = _roots(client, sent)
    folder = os.path.abspath(native_path(sent.get("cwd") or next(iter(roots), ".")))
    unnamed_actor = "subagent" if hook.moment == "subagent stop" else MAIN
    tasks = sent.get("background_tasks")
    return Event(
        name,
        hook,
        # Copilot gives a subagent a session of its own.
        conversation=_text(sent, "parentAgentId", "conversation_id", "session_id", "sessionId"),
        actor=_text(sent, "agent_id", "agentId") or unnamed_actor,
        folder=folder,
        roots=roots,
        tool=_tool(sent, folder),
        prompt=_text(sent, "prompt"),
        has_background_tasks=None if tasks is None else bool(tasks),
    )


def _name_of(client: Client, sent: Json) -> str:
    by_telltale = (name for name, hook in client.hooks.items() if hook.telltale and hook.telltale in sent)
    return _text(sent, "hook_event_name", "hookEventName") or next(by_telltale, "")


def _roots(client: Client, sent: Json) -> list[str]:
    project = os.environ.get(client.project_variable)
    roots = [native_path(root) for root in sent.get("workspace_roots") or ()]
    return [project, *roots] if project else roots


def native_path(path: str, is_windows: bool = os.name == "nt") -> str:
    """Cursor on Windows writes `c:/Users` as `/c:/Users`."""
    return path[1:] if is_windows and path.startswith("/") and path[2:3] == ":" else path


def _text(sent: Json, *fields: str) -> str:
    return next((sent[field] for field in fields if sent.get(field) and isinstance(sent[field], str)), "")


def _has_word(tool_name: str, words: tuple[str, ...]) -> bool:
    return any(word in tool_name.lower() for word in words)


def _tool(sent: Json, folder: str) -> Tool:
    name = _text(sent, "tool_name", "toolName")
    given = _arguments(sent)
    script = _text(given, "command", "cmd", "input", "patch")
    edited = [line.partition(": ")[2].strip() for line in script.split("\n") if line.startswith(_PATCH_HEADINGS)]
    commands = []
    if _has_word(name, _EDIT_WORDS):
        edited += _paths_in(given) if script != "view" else []  # one editing tool also shows files
    elif script:
        commands = commands_in(script, os.path.join(folder, _text(given, "workdir", "dir_path", "working_directory")))
    in_background = (
        any(given.get(flag) for flag in ("run_in_background", "is_background", "isBackground", "detach"))
        or given.get("mode") in ("async", "background")
        or any(command.in_background for command in commands)
    )
    return Tool(
        name,
        _text(sent, "tool_use_id"),
        [os.path.normpath(os.path.join(folder, native_path(path))) for path in edited],
        commands,
        in_background,
        result=sent.get("tool_response") or sent.get("toolResult") or sent.get("tool_output"),
    )


def _arguments(sent: Json) -> Json:
    given = sent.get("tool_input") or sent.get("toolArgs") or {"command": sent.get("command")}
    if isinstance(given, str):  # Copilot has sent them as JSON text, and sends a patch bare
        given = json.loads(given) if given.startswith("{") else {"patch": given}
    return given if isinstance(given, dict) else {}


def _paths_in(value: Any) -> list[str]:
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        value = [value.get(field) for field in _PATH_FIELDS]
    paths = []
    if isinstance(value, list):
        for item in value:
            paths += _paths_in(item)
    return paths
