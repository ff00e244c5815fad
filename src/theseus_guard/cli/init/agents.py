"""The part of `theseus init` that sets up coding agents."""

import sys
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from importlib.util import find_spec

from theseus_guard.agents.clients import CLIENTS
from theseus_guard.agents.setup import additions
from theseus_guard.cli.init.source import Source
from theseus_guard.console.worktree import file_in, path_in, read_file
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import command_line, inert
from theseus_guard.repo.git import Git, decode, encode

# An environment that uv made has no pip.
_PIP_INSTALL = (
    [sys.executable, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "-p", sys.executable]
)
_INSTALL_MCP = command_line([*_PIP_INSTALL, "mcp>=2.4,<3"])
MCP_IS_MISSING = f"the MCP server needs the extra theseus-guard[mcp], which this installs: {_INSTALL_MCP}"


def add_agent_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent", action="append", choices=CLIENTS, default=[], help="also set up this coding agent; may be repeated"
    )


def agent_steps(git: Git, agents: Sequence[str]) -> list[tuple[str, str, bytes | None]]:
    """For each file: its path, what to say of it, and its new content, or None to leave it. Nothing is written."""

    def read(path: str) -> str | None:
        content = read_file(git, path)
        if content and b"\0" in content:
            raise TheseusError(f"{path}: cannot add to it: it is binary or UTF-16; save it as UTF-8")
        return None if content is None else decode(content)

    texts: dict[str, str] = {}
    added: dict[str, list[str]] = defaultdict(list)
    for addition in (addition for agent in agents for addition in additions(agent, read)):
        path = path_in(git.root, str(file_in(git, addition.path)))  # CLAUDE.md is often a link to AGENTS.md
        before = texts.get(path) or read(path) or ""
        try:
            texts[path] = addition.add(before)
        except (ValueError, RecursionError) as error:
            raise TheseusError(f"{path}: cannot add {addition.what}: {error}") from error
        if texts[path] != before:
            added[path].append(addition.what)
    return [
        (path, f"added {' and '.join(added[path])}", encode(text)) if path in added else (path, "left as it is", None)
        for path, text in texts.items()
    ]


def _install(source: Source | None) -> str:
    requirement = source.for_pip if source and source.is_hosted else "git+GIT_URL@REV"
    return inert(command_line(["pip", "install", f"theseus-guard[mcp] @ {requirement}"], is_windows=False))


def agent_advice(agents: Sequence[str], source: Source | None) -> list[str]:
    """What is left for the user to do. `source` says where this release can be installed from."""
    clients = [CLIENTS[agent] for agent in dict.fromkeys(agents)]
    advice = [f"{client.title}: {client.next_step}." for client in clients]
    if agents:
        advice.append("The agent must find `theseus` on its PATH; without it, it works unchecked and says so.")
    for client in clients:
        if client.cloud_setup:
            advice.append(f"For {client.title} in the cloud, put this in {client.cloud_setup}: {_install(source)}")
    if agents and not find_spec("mcp"):
        advice.append(f"The hooks work as they are, but {MCP_IS_MISSING}")
    return advice
