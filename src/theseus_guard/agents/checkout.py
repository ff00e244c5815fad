"""One checkout of a conversation: its base, and what the gate found there when it last looked."""

import os
import time
from typing import Literal, NamedTuple

from theseus_guard.agents.conversation import Conversation, Folder, records_of
from theseus_guard.agents.start import Start, keep_tree, others_commits, tips_of
from theseus_guard.model import TheseusError
from theseus_guard.repo.disk import Edits, KeptTree, edits_on_disk, fingerprint
from theseus_guard.repo.git import Git


class Note(NamedTuple):
    """One thing to say, already in words, so that it can be said later without the gate."""

    id: str
    level: Literal["block", "warn", "ask", "accepted", "notice"]  # a notice is for the user
    rule: str
    text: str
    files: dict[str, str]  # the blob of its own file, and then of its twin's; empty for a file that is gone
    is_early: bool = False  # one of its files is half-written
    family: str = ""  # the same for copies of one original
    topic: str = ""  # if set, it names what is said once, though the id changes

    @property
    def path(self) -> str:
        return next(iter(self.files))


class Look(NamedTuple):
    """What the gate found in one state of the disk."""

    disk: str  # its fingerprint
    notes: list[Note]  # in the order in which to say them
    is_partial: bool = False  # a file is half-written or broken, so more may come to light


class Checkout:
    def __init__(self, conversation: Conversation, root: str, config: str | None = None) -> None:
        self.root, self.git = root, Git(root)
        self._conversation, self._config = conversation, config
        self._folder = conversation.checkout_folder(root)

    def start(self) -> Start | None:
        return _start_in(self._folder)

    def last_look(self) -> Look:
        disk, notes, is_partial = self._folder.read("look") or ("", [], False)
        return Look(disk, [Note(*note) for note in notes], is_partial)

    def began_at(self) -> int:
        """The time that the base stands for, in nanoseconds."""
        start = self.start()
        return start.time if start else 0

    def looked_at(self) -> int:
        """When the gate last looked, in nanoseconds."""
        return self._folder.written_at("look") or 0

    def begin(self) -> None:
        """Takes the disk as the base: all that is there is the user's."""
        edits = edits_on_disk(self.git)
        disk = fingerprint(self.git, edits)
        self._keep(edits, self.git.find_commit("HEAD"), tips_of(self.git), None)
        self._folder.write("look", Look(disk, []))

    def enter(self) -> Start:
        """Takes the base of a checkout that the agent has reached during a turn, and may have written in already.

        What is older than the turn is the user's. If we did not see the turn begin, only what is committed is.
        """
        tips = tips_of(self.git)
        for root in self._conversation.checkouts():
            sibling = _start_in(self._conversation.checkout_folder(root))
            if sibling and records_of(root) == records_of(self.root):
                tips = sibling.tips  # worktrees share their refs, so these are known from before the turn
        return self._keep_as_at(tips, self._conversation.written_at("turn") or 0)

    def _keep_as_at(self, tips: list[str], until: int) -> Start:
        commit = next(iter(others_commits(self.git, tips, until)), None)
        return self._keep(edits_on_disk(self.git), commit, tips, until)

    def _keep(self, edits: Edits, commit: str | None, tips: list[str], until: int | None) -> Start:
        earlier = self.start()
        self._folder.write("root", self.root)
        kept = keep_tree(self.git, edits, commit, self._folder.file(f"objects-{os.urandom(4).hex()}"), until)
        start = Start(kept, tips, time.time_ns() if until is None else until)
        self._folder.write("start", start)
        if earlier:
            Folder(earlier.kept.objects).remove()
        return start

    def note_head(self) -> None:
        """Records where the agent left HEAD, when the user was told that something blocks."""
        self._folder.write("head", self.git.find_commit("HEAD"))

    def take_in_users_commits(self) -> None:
        """A user who has committed since then has ruled on all that is committed, and may have changed the settings."""
        start, left_at = self.start(), self._folder.read("head")
        if self._folder.unmark("head") and start and left_at != self.git.find_commit("HEAD"):
            self._folder.write("start", start._replace(tips=tips_of(self.git)))
            self._folder.write("look", self.last_look()._replace(disk=""))

    def forget(self) -> None:
        self._folder.remove()

    def look(self, final: bool) -> Look:
        """Judges the disk against the base. The gate is not even imported while the disk is as it was."""
        start = self.start() or self.enter()
        edits = edits_on_disk(self.git)
        disk, last = fingerprint(self.git, edits), self.last_look()
        if disk == last.disk and not (final and last.is_partial):
            return last
        from theseus_guard.agents.notes import look_at

        # If we fail or are killed, the next prompt must not take this work for checked.
        self._folder.write("look", Look("", last.notes, is_partial=True))
        try:
            look = look_at(self.git, self._config, start, edits, disk, final)
        except TheseusError:
            if not start.kept.commit or self.git.find_commit(start.kept.commit):
                raise
            # The base was amended or rebased away, and `git gc` has deleted it.
            look = look_at(self.git, self._config, self._keep_as_at(start.tips, start.time), edits, disk, final)
        self._folder.write("look", look)
        return look


def _start_in(folder: Folder) -> Start | None:
    saved = folder.read("start")
    if saved is None:
        return None
    kept, tips, begun = saved
    return Start(KeptTree(*kept), tips, begun)
