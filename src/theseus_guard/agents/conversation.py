"""What is remembered of one conversation, in small files that only their owner can read.

They lie in the git directory, apart from the cache, which may be deleted. Hooks run side by side and get killed, so
there is no lock: a file is replaced whole, or is a mark that is there or not. The hook before a tool has no time to
start git, so checkouts are found by their `.git`.
"""

import json
import os
from binascii import crc32
from collections.abc import Iterable
from typing import Any

from theseus_guard.agents.events import Event
from theseus_guard.agents.shell import only_reads


def checkout_of(path: str) -> str | None:
    """The root of the innermost checkout around a path, which need not exist."""
    path = os.path.realpath(path)
    # An empty `.git` is none: Codex's sandbox leaves one in the folder for temporary files.
    while not os.path.isfile(os.path.join(path, ".git")) and not os.path.exists(os.path.join(path, ".git", "HEAD")):
        parent = os.path.dirname(path)
        if parent == path:
            return None
        path = parent
    return path


def records_of(root: str) -> str:
    """The folder for all conversations in a repository, which its linked worktrees share."""
    git_dir = os.path.join(root, ".git")
    if os.path.isfile(git_dir):
        git_dir = os.path.join(root, _line_of(git_dir).removeprefix("gitdir: "))
    if os.path.isfile(os.path.join(git_dir, "commondir")):
        git_dir = os.path.join(git_dir, _line_of(os.path.join(git_dir, "commondir")))
    return os.path.join(os.path.realpath(git_dir), "theseus-agents")


def _line_of(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.read()).rstrip("\r\n")


def file_name(kind: str, *parts: str) -> str:
    """A short name that is safe on any disk, whatever the parts hold."""
    text = "\0".join(parts)
    letters = "".join(letter for letter in text if letter.isascii() and letter.isalnum())
    return f"{kind}-{letters[-16:]}-{crc32(text.encode(errors='surrogatepass')):08x}"


class Folder:
    """A folder of JSON files and marks."""

    def __init__(self, *parts: str) -> None:
        self.path = os.path.join(*parts)

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    def names(self, kind: str = "") -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.path) if name.startswith(kind) and "." not in name)
        except FileNotFoundError:
            return []

    def read(self, name: str) -> Any:
        try:
            with open(self.file(name), "rb") as file:
                return json.load(file)
        except (FileNotFoundError, ValueError):
            return None

    def write(self, name: str, data: object) -> None:
        draft = f"{name}.{os.getpid()}"
        with open(self._created(draft, os.O_TRUNC), "w", encoding="utf-8") as file:
            json.dump(data, file)
        os.replace(self.file(draft), self.file(name))

    def written_at(self, name: str) -> int | None:
        """The time in nanoseconds, by the same clock that stamps the files of a checkout."""
        try:
            return os.stat(self.file(name)).st_mtime_ns
        except FileNotFoundError:
            return None

    def mark(self, name: str) -> bool:
        """Sets a mark. It gives False if an earlier hook, or one beside us, has set it."""
        try:
            os.close(self._created(name, os.O_EXCL))
        except FileExistsError:
            return False
        return True

    def unmark(self, name: str) -> bool:
        """Removes a mark, and gives whether it was set."""
        try:
            os.remove(self.file(name))
        except FileNotFoundError:
            return False
        return True

    def unmark_all(self, kind: str) -> bool:
        """Removes the marks of one kind, and gives whether any was set."""
        removed = [name for name in self.names(kind) if self.unmark(name)]
        return bool(removed)

    def has(self, name: str) -> bool:
        return os.path.exists(self.file(name))

    def remove(self) -> None:
        from contextlib import suppress
        from shutil import rmtree

        for parent, _, names in os.walk(self.path):
            for name in names:
                with suppress(OSError):
                    os.chmod(os.path.join(parent, name), 0o600)  # Windows does not delete git's read-only objects
        rmtree(self.path, ignore_errors=True)

    def _created(self, name: str, flag: int) -> int:
        os.makedirs(self.path, mode=0o700, exist_ok=True)
        return os.open(self.file(name), os.O_WRONLY | os.O_CREAT | flag, 0o600)


class Conversation(Folder):
    """A main agent and its subagents, which are its actors, with the checkouts that they work in."""

    def __init__(self, records: str, name: str) -> None:
        super().__init__(records, name)
        self.records = Folder(records)
        self.name = name

    def checkout_folder(self, root: str) -> Folder:
        return Folder(self.path, file_name("checkout", root))

    def checkouts(self) -> list[str]:
        """The root of each checkout that it has worked in, and that is still there."""
        roots = [Folder(self.path, name).read("root") for name in self.names("checkout")]
        return [root for root in roots if root and checkout_of(root) == root]

    def forget_removed_checkouts(self) -> None:
        present = {file_name("checkout", root) for root in self.checkouts()}
        for name in set(self.names("checkout")) - present:
            Folder(self.path, name).remove()

    def checkouts_named(self, event: Event) -> list[str]:
        """The roots of the checkouts in which the actor is, or its tool may write."""
        paths = [event.folder, *event.tool.edited]
        mentioned = []
        for command in event.tool.commands:
            paths += map(command.path, command.outputs)
            if not only_reads(command):
                paths.append(command.folder)
                mentioned += [command.path(word) for word in command.words[1:]]
        # Any other word may be a path that is only read, which is no cause to look into a stranger's repository.
        own = [root for root in checkouts_of(mentioned) if self._is_own(root, event)]
        return checkouts_of([*paths, *own])

    def _is_own(self, root: str, event: Event) -> bool:
        is_inside = any(root.startswith(outer + os.sep) for outer in checkouts_of([event.folder, *event.roots]))
        return is_inside or records_of(root) == self.records.path or self.checkout_folder(root).has("root")


def checkouts_of(paths: Iterable[str]) -> list[str]:
    roots = dict.fromkeys(checkout_of(path) for path in dict.fromkeys(paths))
    return [root for root in roots if root]


def conversation_of(event: Event) -> Conversation | None:
    """Finds the conversation of an event, wherever the agent has gone since it began. Outside git there is none."""
    name = file_name("conversation", event.conversation)
    folders = [*event.roots, event.folder]
    commands = [command.folder for command in event.tool.commands]
    near = checkouts_of([*folders, *event.tool.edited, *commands])
    for root in _roots_to_search(near, folders):
        conversation = Conversation(records_of(root), name)
        if os.path.isdir(conversation.path):
            return conversation
    if not near:
        return None
    records = records_of(near[0])
    if event.actor:  # Copilot names only the parent of a subagent, which may be a subagent too
        for other in Folder(records).names("conversation"):
            if Folder(records, other).has(file_name("tool", event.conversation)):
                return Conversation(records, other)
    return Conversation(records, name)


def _roots_to_search(near: list[str], folders: list[str]) -> Iterable[str]:
    for root in near:
        outer: str | None = root
        while outer:
            yield outer
            parent = os.path.dirname(outer)
            outer = checkout_of(parent) if parent != outer else None
    yield from checkouts_of([os.getcwd()])
    for folder in folders:
        if os.path.isdir(folder) and not checkout_of(folder):  # it may hold several repositories
            yield from checkouts_of(os.path.join(folder, name) for name in os.listdir(folder))


def note_whereabouts(event: Event) -> None:
    """Tells the MCP server, which stays in the checkout where it was started, where its caller is now."""
    began_in = checkout_of(next(iter(event.roots), event.folder))
    if began_in:
        Folder(records_of(began_in)).write(file_name("folder", began_in), event.folder)


def whereabouts(began_in: str) -> str:
    """The folder of the last event of a conversation that began in this checkout."""
    folder = Folder(records_of(began_in)).read(file_name("folder", began_in))
    return folder if folder and os.path.isdir(folder) and checkout_of(folder) else began_in
