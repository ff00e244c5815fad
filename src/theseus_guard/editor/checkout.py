"""Judges, mends and accepts in one checkout, with the editor's text in the place of the files that it has open."""

from collections.abc import Mapping
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.console.worktree import read_file, write_and_stage
from theseus_guard.ledger.entries import acceptances_for, files_for
from theseus_guard.model import Finding, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.disk import edits_on_disk
from theseus_guard.repo.git import Git
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.mends.fixing import fix_copies
from theseus_guard.rules.reasons.restoration import restored_files
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.table import decode_utf8


class Edit(NamedTuple):
    """The text of a file before and after a mend, with LF line ends."""

    path: str
    old: str
    new: str


class Checkout(NamedTuple):
    root: str
    config: str | None
    open_texts: Mapping[str, str]  # by path

    def findings(self) -> list[Finding]:
        with Workspace(self.root, self.config) as workspace:
            return [finding for finding in gate.judge(self._changes(workspace)) if finding.level != "accepted"]

    def mend(self, finding_id: str) -> list[Edit]:
        """Gives what `theseus restore` or `theseus fix` would write for a finding."""
        with Workspace(self.root, self.config) as workspace:
            changes = self._changes(workspace)
            finding, head = _finding(changes, finding_id), changes[0].head
            if finding.restorable:
                contents, _, problems = restored_files(changes, [finding])
            else:
                contents, _, declined = fix_copies(finding.parts or [finding], head, head)
                problems = [cause for _, cause in declined]
            if not contents:
                raise TheseusError("; ".join(problems) or "there is nothing left to mend")
            return [Edit(path, head.text(path), head.language(path).decode(new)) for path, new in contents.items()]

    def accept(self, finding_id: str, reason: str) -> list[str]:
        """Writes and stages what `theseus accept` would, and gives the paths of those files."""
        with Workspace(self.root, self.config) as workspace:
            changes = self._changes(workspace)
            entries = acceptances_for([_finding(changes, finding_id)], reason)
            files = files_for(entries, spent=changes[0].base.files)
            write_and_stage(workspace.git, files)
        return list(files)

    def _changes(self, workspace: Workspace) -> list[Change]:
        git = workspace.git
        unsaved = {}
        for path, text in self.open_texts.items():
            content = _encoded(path, text)
            if not _is_on_disk(git, path, content) and git.ask("check-ignore", "--", path) is None:
                unsaved[path] = content
        return workspace.disk_changes(git.staged_parents() or [None], edits_on_disk(git)._replace(unsaved=unsaved))


def _encoded(path: str, text: str) -> bytes:
    """A Python file may name another encoding than UTF-8."""
    language = language_of(path)
    try:
        return text.encode(language.encoding(text.encode()) if language else "utf-8")
    except (UnicodeError, SyntaxError, LookupError):
        return text.encode(errors="replace")  # the gate then names the file as unreadable


def _is_on_disk(git: Git, path: str, content: bytes) -> bool:
    """An editor leaves out a byte order mark, and may have line ends of its own."""
    on_disk = read_file(git, path)
    return on_disk is not None and decode_utf8(on_disk).splitlines() == decode_utf8(content).splitlines()


def _finding(changes: list[Change], finding_id: str) -> Finding:
    for finding in gate.judge(changes):
        if finding.id == finding_id:
            return finding
    raise TheseusError(f"the finding {finding_id} is gone")
