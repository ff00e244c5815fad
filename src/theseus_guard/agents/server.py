"""The MCP server. The docstring of each tool is what the model reads of it."""

import os
from collections.abc import Callable
from threading import Lock

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from theseus_guard import __version__
from theseus_guard.agents import tools
from theseus_guard.agents.feedback import quoted
from theseus_guard.model import TheseusError
from theseus_guard.repo.workspace import Workspace


def server_for(directory: str, config: str | None = None) -> MCPServer[None]:
    server: MCPServer[None] = MCPServer("theseus", version=__version__, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False), structured_output=False)
    one_at_a_time = Lock()  # calls come on threads, and parsing sets the recursion limit of the whole process

    def answer(path: str, work: Callable[[Workspace, str], str]) -> str:
        """The repository is opened anew, so that no call sees the drafts or settings of an earlier one."""
        try:
            root, file = tools.locate(directory, path)
            with one_at_a_time, Workspace(root, config) as workspace:
                return f"{work(workspace, file)}\n{tools.checkout_line(workspace.git, is_chosen=os.path.isabs(path))}"
        except (TheseusError, OSError) as error:
            raise ToolError(f"could not answer: {quoted(str(error), 500)}") from error

    @tool
    def find_existing(words: str = "", code: str = "", path: str = "") -> str:
        """Ask before you write a function: does this repository have one already?

        Give `words` for its purpose ("round money to cents"), or a draft as `code` for the functions that it repeats.
        To search another worktree, give any absolute `path` in it.
        """
        return answer(path, lambda workspace, _: tools.find_existing(workspace, words, code))

    @tool
    def check_change(base: str = "", path: str = "") -> str:
        """Judge the files on disk as the commit will be judged: copies, lost reasons, imports that run the wrong way.

        With `base`, a branch or commit, it takes in all commits since the merge base too.
        To judge another worktree, give any absolute `path` in it.
        """
        return answer(path, lambda workspace, _: tools.check_change(workspace, base))

    @tool
    def area_of(path: str) -> str:
        """The area of the architecture that a file belongs to, and which areas it may import.

        `path` is absolute or from the repository's root. The file need not exist yet.
        """
        return answer(path, tools.area_of)

    @tool
    def reasons_in(path: str) -> str:
        """Ask before you rewrite or move a file: the comments in it that say why, which must stay with their code.

        `path` is absolute or from the repository's root.
        """
        return answer(path, tools.reasons_in)

    return server
