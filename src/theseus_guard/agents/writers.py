"""Who wrote the code of each finding. All conversations in a repository share this record.

An actor claims a finding when it appears after one of its tools. An edit tool names its file, so that claim is sure.
A shell command can only have been running when the file was written, so it yields to an edit tool, and several may
share a finding. A later edit of the same file gives no claim: the finding was there before.
"""

import os
from collections.abc import Collection
from typing import NamedTuple

from theseus_guard.agents.checkout import Checkout, Note
from theseus_guard.agents.conversation import Folder, file_name
from theseus_guard.agents.start import written_at
from theseus_guard.repo.disk import regular_files, stamp_of


class Writer(NamedTuple):
    conversation: str
    actor: str


USER = Writer("", "the user")


class Claim(NamedTuple):
    time: int  # in nanoseconds
    path: str  # the file whose edit brought the finding
    blob: str  # its content at that time
    is_sure: bool
    conversation: str
    actor: str


def writers_among(claims: Collection[Claim]) -> set[Writer]:
    first = min(claims, default=None)
    rivals = [claim for claim in claims if first and claim.blob == first.blob]
    sure = [claim for claim in rivals if claim.is_sure]
    return {Writer(claim.conversation, claim.actor) for claim in sure or rivals}


def _edits_of(records: Folder, file: str) -> Folder:
    return Folder(records.file(file_name("edited", os.path.normcase(os.path.realpath(file)))))


def record_edits(records: Folder, writer: Writer, files: Collection[str]) -> None:
    """Notes how an edit tool left its files. This comes before the gate runs, so that a hook beside us knows it."""
    for file in filter(os.path.isfile, files):
        _edits_of(records, file).write("last", [stamp_of(os.stat(file)), *writer])


class Writers:
    """The claims on the findings of one checkout. Those that are older than our base are on other code."""

    def __init__(self, records: Folder, checkout: Checkout) -> None:
        self._records, self._checkout = records, checkout
        self._since = checkout.began_at()

    def _folder(self, note: Note) -> Folder:
        return Folder(self._records.file(file_name("claims", self._checkout.root, note.id)))

    def _claims(self, note: Note) -> list[Claim]:
        folder, claims = self._folder(note), []
        for name in folder.names():
            saved, time = folder.read(name), folder.written_at(name)
            if saved and time and time >= self._since:
                claims.append(Claim(time, *saved))
        return claims

    def of(self, note: Note) -> set[Writer]:
        """It is empty if no tool that we saw can have written it, as after a background command."""
        return writers_among(self._claims(note))

    def claim_for_edit_tools(self, notes: Collection[Note]) -> None:
        """Gives each finding to the actor, of any conversation, whose edit tool left its file as it is now."""
        for note in notes:
            path, status = self._cause(note)
            saved = _edits_of(self._records, os.path.join(self._checkout.root, path)).read("last")
            if status and saved and saved[0] == stamp_of(status) and written_at(status) >= self._since:
                self._claim(Writer(*saved[1:]), note, path, is_sure=True)

    def claim_written_since(self, writer: Writer, notes: Collection[Note], time: int) -> None:
        """Claims the findings in the files that were written or deleted while a command ran.

        A deletion has no time, so it goes to the first who sees it.
        """
        for note in notes:
            path, status = self._cause(note)
            is_new = written_at(status) >= time if status else not self._claims(note)
            if is_new:
                self._claim(writer, note, path, is_sure=False)

    def _cause(self, note: Note) -> tuple[str, os.stat_result | None]:
        """The file whose edit brought a finding. Of two new copies, the finding may point at the older one."""
        claims = self._claims(note)
        paths = [min(claims).path] if claims else list(note.files)
        files = regular_files(self._checkout.git, paths)
        path = max(files, key=lambda path: written_at(files[path])) if paths[0] in files else paths[0]
        return path, files.get(path)

    def _claim(self, writer: Writer, note: Note, path: str, is_sure: bool) -> None:
        for claim in self._claims(note):
            is_repeat = Writer(claim.conversation, claim.actor) == writer and claim.is_sure >= is_sure
            if is_repeat or claim.blob != note.files.get(path, ""):
                return
        self._folder(note).write(file_name("claim", *writer), [path, note.files.get(path, ""), is_sure, *writer])

    def release(self, note: Note) -> None:
        """Forgets who wrote a finding that is mended, since another may write it again."""
        self._folder(note).remove()
