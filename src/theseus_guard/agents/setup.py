"""What `init --agent` adds to an agent's project settings: text in, text out. It names no path of this machine."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple

from theseus_guard.agents import json_edit
from theseus_guard.agents.clients import CLIENTS, Client, Hook, Json

_SERVER = {"command": "theseus", "args": ["mcp"]}
_SECONDS = 120  # the first run in a large repository fills the cache
_MISSING = "Theseus Guard could not check: the agent cannot run theseus. Install it on the PATH."
_HEADING = "## Theseus Guard"
_INSTRUCTIONS = f"""\
{_HEADING}

Hooks check your edits for copied code, imports that run the wrong way and lost "why" comments.

- Before you write a function, ask `find_existing` (or `theseus find WORDS`), and call what is there.
- Before you rewrite a file, ask `reasons_in`, and keep each reason beside its code.
- Before you import across areas, ask `area_of`. `check_change` (or `theseus check --worktree`) judges your work.
- Mend what blocks. If it is deliberate, ask the user: never excuse it yourself, edit `.theseus/` or skip a hook.
"""


class Addition(NamedTuple):
    path: str
    what: str
    add: Callable[[str], str]  # gives the same text if it is there already; raises ValueError if it cannot be read


def _member(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def hook_entry(client: Client, hook: Hook, command: str) -> Json:
    """One item in an agent's settings. For a colleague who lacks us the agent goes on, and says so."""
    otherwise, in_powershell = "exit 0", ""
    if hook.to_user and hook.moment in ("start", "stop"):
        otherwise = in_powershell = f"echo '{json.dumps(hook.to_user(_MISSING))}'"
    command_line = f"{command} || {otherwise}"
    if client.entry == "two shells":
        powershell = f"try {{ {command} }} catch {{ {in_powershell} }}; exit 0"
        return {"type": "command", "bash": command_line, "powershell": powershell, "timeoutSec": _SECONDS}
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    if client.entry == "command":
        return {**matcher, "command": command_line, "timeout": _SECONDS}
    handler: Json = {"type": "command", "command": command_line}
    if hook.moment != "end":  # agents wait only a moment for that one
        handler["timeout"] = _SECONDS * 1000 if client.entry == "group in milliseconds" else _SECONDS
    return {**matcher, "hooks": [handler]}


def _with_hooks(text: str, agent: str) -> str:
    client, text = CLIENTS[agent], text if text.strip("\ufeff \t\r\n") else "{}\n"
    settings = json_edit.parse(text)
    if client.hooks_version and _member(settings, "version") is None:
        text = json_edit.with_added(text, ["version"], client.hooks_version)
    command = f"theseus agent-hook {agent}"
    for name, hook in client.hooks.items():
        entry = hook_entry(client, hook, command)
        # However the user has come to spell the command, one is enough.
        if f" agent-hook {agent}" not in json.dumps(_member(settings, "hooks", name)):
            text = json_edit.with_added(text, ["hooks", name], [entry])
        else:  # what 0.2.0 wrote says nothing when we are missing
            handler = entry.get("hooks", [entry])[0]
            command_line = handler.get("command") or handler["bash"]
            text = json_edit.with_replaced(text, ["hooks", name], f"{command} || exit 0", command_line)
    return text


def _with_json_server(text: str) -> str:
    text = text if text.strip("\ufeff \t\r\n") else "{}\n"
    if isinstance(servers := _member(json_edit.parse(text), "mcpServers"), dict) and "theseus" in servers:
        return text
    return json_edit.with_added(text, ["mcpServers", "theseus"], _SERVER)


def _appended(text: str, paragraph: str) -> str:
    line_end = "\r\n" if "\r\n" in text else "\n"
    gap = "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + paragraph if text else paragraph).replace("\n", line_end)


def _with_toml_server(text: str) -> str:
    if _member(tomllib.loads(text.removeprefix("\ufeff")), "mcp_servers", "theseus") is not None:
        return text
    rows = "".join(f"{key} = {json.dumps(value)}\n" for key, value in _SERVER.items())
    text = _appended(text, f"[mcp_servers.theseus]\n{rows}")
    try:
        tomllib.loads(text.removeprefix("\ufeff"))
    except ValueError:
        raise ValueError("mcp_servers is written inline; give each server a [mcp_servers.NAME] table") from None
    return text


def _with_instructions(text: str) -> str:
    return text if re.search(r"(?m)^\W*# Theseus Guard\s*$", text) else _appended(text, _INSTRUCTIONS)


def _instructions_file(client: Client, read: Callable[[str], str | None]) -> str:
    """AGENTS.md, where the agent's own file imports it or its settings name it."""
    own = next((path for path in client.instructions if read(path) is not None), client.instructions[0])
    is_imported = re.search(r"(?m)^@(\.\.?/)?AGENTS\.md\s*$", read(own) or "")
    is_named = '"AGENTS.md"' in (read(client.hooks_file) or "")
    return "AGENTS.md" if is_imported or is_named else own


def additions(agent: str, read: Callable[[str], str | None]) -> list[Addition]:
    client = CLIENTS[agent]
    with_server = _with_toml_server if client.servers_file.endswith(".toml") else _with_json_server
    return [
        Addition(client.hooks_file, f"the hooks for {client.title}", lambda text: _with_hooks(text, agent)),
        Addition(client.servers_file, "the MCP server", with_server),
        Addition(_instructions_file(client, read), "a few lines for the agent", _with_instructions),
    ]
