"""What is remembered of one conversation, in small files in the git directory. Hooks run side by side."""

import json
import os
import time
from contextlib import suppress
from typing import Any

from theseus_guard.agents.start import Start, keep_tree, tips_of
from theseus_guard.model import digest
from theseus_guard.repo.disk import Edits, KeptTree
from theseus_guard.repo.git import Git

_UNUSED_SECONDS = 30 * 24 * 3600


class Conversation:
    def __init__(self, git: Git, name: str) -> None:
        self._git = git
        self._folder = os.path.join(git.common_dir, "theseus-agents", digest(git.root, name, size=12))

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def _read(self, name: str) -> Any:
        try:
            with open(self._path(name), "rb") as file:
                return json.load(file)
        except (FileNotFoundError, ValueError):
            return None

    def _write(self, name: str, data: object) -> None:
        self._make_folder()
        draft = self._path(f"{name}.{os.getpid()}")
        with open(draft, "w", encoding="ascii") as file:
            json.dump(data, file)
        os.replace(draft, self._path(name))

    def mark(self, name: str) -> bool:
        """Whether it is we who set the mark, and not an earlier hook or one beside us."""
        self._make_folder()
        try:
            open(self._path(name), "x").close()
        except FileExistsError:
            return False
        return True

    def unmark(self, name: str) -> bool:
        """Whether the mark was set."""
        try:
            os.remove(self._path(name))
        except FileNotFoundError:
            return False
        return True

    def is_marked(self, name: str) -> bool:
        return os.path.exists(self._path(name))

    def blocked_at(self, fingerprint: str) -> bool | None:
        """Whether something may block, if this is the disk that was judged last."""
        judged, blocked = self._read("verdict") or ("", False)
        return bool(blocked) if judged == fingerprint else None

    def record(self, fingerprint: str, blocked: bool) -> None:
        self._write("verdict", [fingerprint, blocked])

    def start(self) -> Start | None:
        saved = self._read("start")
        if saved is None:
            return None
        kept, tips, begun = saved
        return Start(KeptTree(*kept), tips, begun)

    def begin(self, edits: Edits, is_late: bool = False) -> Start:
        """Takes the disk as the base. If we came late, all that is not committed may be the agent's."""
        git, earlier = self._git, self.start()
        self._make_folder()
        objects = self._path(f"objects-{os.urandom(4).hex()}")
        kept = keep_tree(git, edits, git.find_commit("HEAD"), objects, 0 if is_late else None)
        start = Start(kept, tips_of(git), time.time_ns())
        self._write("start", start)
        if earlier:
            remove_folder(earlier.kept.objects)
        forget_unused(os.path.dirname(self._folder), time.time() - _UNUSED_SECONDS)
        forget_unused(os.path.join(git.cache_dir, "conversations"), time.time())  # 0.2.0 kept private files there
        return start

    def _make_folder(self) -> None:
        os.makedirs(self._folder, mode=0o700, exist_ok=True)


def remove_folder(folder: str) -> None:
    from shutil import rmtree

    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                os.chmod(os.path.join(parent, name), 0o600)  # Windows does not delete git's read-only objects
    rmtree(folder, ignore_errors=True)


def forget_unused(conversations: str, since: float) -> None:
    with suppress(OSError):
        for folder in list(os.scandir(conversations)):
            if folder.stat().st_mtime < since and os.path.exists(os.path.join(folder, "start")):
                remove_folder(folder.path)
