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
from theseus_guard.repo.disk import regular_files


class Writer(NamedTuple):
    conversation: str
    actor: str


USER = Writer("", "the user")


class Claim(NamedTuple):
    time: int  # in nanoseconds
    blob: str  # the content of the finding's file at that time
    is_sure: bool
    conversation: str
    actor: str


def writers_among(claims: Collection[Claim]) -> set[Writer]:
    first = min(claims, default=None)
    rivals = [claim for claim in claims if first and claim.blob == first.blob]
    sure = [claim for claim in rivals if claim.is_sure]
    return {Writer(claim.conversation, claim.actor) for claim in sure or rivals}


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

    def claim_edited(self, writer: Writer, notes: Collection[Note], files: Collection[str]) -> None:
        """Claims the findings in the files that an edit tool named."""
        root = self._checkout.root
        edited = {os.path.normcase(os.path.realpath(file)) for file in files}
        for note in notes:
            own, *related = [os.path.normcase(os.path.normpath(os.path.join(root, path))) for path in note.paths]
            # Of two new copies, the finding may point at the one that was written first.
            if own in edited or (edited.intersection(related) and not self._claims(note)):
                self._claim(writer, note, is_sure=True)

    def claim_written_since(self, writer: Writer, notes: Collection[Note], time: int) -> None:
        """Claims the findings in the files that were written or deleted while a command ran."""
        for note in notes:
            status = regular_files(self._checkout.git, [note.path]).get(note.path)
            if status is None or written_at(status) >= time:
                self._claim(writer, note, is_sure=False)

    def _claim(self, writer: Writer, note: Note, is_sure: bool) -> None:
        for claim in self._claims(note):
            is_repeat = Writer(claim.conversation, claim.actor) == writer and claim.is_sure >= is_sure
            if is_repeat or claim.blob != note.blob:
                return
        self._folder(note).write(file_name("claim", *writer), [note.blob, is_sure, *writer])

    def release(self, note: Note) -> None:
        """Forgets who wrote a finding that is mended, since another may write it again."""
        self._folder(note).remove()
