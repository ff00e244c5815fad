"""Answers an editor. Each checkout is judged again a moment after the last edit in it."""

import asyncio
import os
from argparse import ArgumentTypeError
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from theseus_guard import __version__
from theseus_guard.console.command import reason_text
from theseus_guard.console.worktree import path_in
from theseus_guard.editor import diagnostics
from theseus_guard.editor.checkout import Checkout
from theseus_guard.model import Finding, Place, TheseusError
from theseus_guard.output.plain import inert
from theseus_guard.repo.git import Git
from theseus_guard.source.syntax.table import decode_utf8

T = TypeVar("T")

_PAUSE_SECONDS = 0.3  # after the last key
_WATCH_SECONDS = 2
_SECONDS_FOR_A_REASON = 600
_ASK_FOR_A_REASON = "\n# Say above why this finding is deliberate, and save. A reviewer will read it.\n# {}\n"
_EDIT_EVENTS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


@cache
def _root_of(folder: str) -> str | None:
    try:
        return Git(folder).root
    except TheseusError:
        return None


def _locate(uri: str) -> tuple[str, str] | None:
    """Gives the root of the checkout that holds a document, and its path there."""
    file = to_fs_path(uri)
    if file is None:
        return None
    folder = next(folder for folder in Path(file).resolve().parents if folder.is_dir())
    root = _root_of(str(folder))
    return (root, path_in(root, file)) if root else None


def _state_of(git: Git) -> tuple[str | None, int]:
    """Changes with each commit, and whenever something is staged."""
    index = Path(git.index_file)
    return git.find_commit("HEAD"), index.stat().st_mtime_ns if index.exists() else 0


class Editor:
    def __init__(self, config: str | None) -> None:
        self._config = config and os.path.abspath(config)
        self._findings: dict[str, list[Finding]] = {}  # by root
        self._problems: dict[str, str] = {}  # by root: why it could not be judged, so that we say it once
        self._waiting: dict[str, asyncio.Task[None]] = {}
        self._once_on_disk: set[str] = set()  # the addresses of such open documents
        self._worker = ThreadPoolExecutor(max_workers=1)  # the gate must not hold up the editor's messages
        self.server = LanguageServer("theseus", __version__)
        self._register()

    def _register(self) -> None:
        # pygls sets attributes on its handlers, which a bound method does not allow.
        for event in _EDIT_EVENTS:
            self.server.feature(event)(lambda params: self._edited(params.text_document.uri))
        self.server.feature(types.TEXT_DOCUMENT_CODE_ACTION)(lambda params: self._actions(params))

        @self.server.command(diagnostics.MEND)
        async def mend(root: str, finding_id: str) -> None:
            await self._mend(root, finding_id)

        @self.server.command(diagnostics.ACCEPT)
        async def accept(root: str, finding_id: str) -> None:
            await self._accept(root, finding_id)

    def _open_documents(self, root: str) -> dict[str, str]:
        """Gives the editor's own address for each open file of a checkout, by its path."""
        found = {}
        for document in self.server.workspace.text_documents.values():
            located = _locate(document.uri)
            if located and located[0] == root:
                found[located[1]] = document.uri
        return found

    def _open_texts(self, root: str) -> dict[str, str]:
        """Leaves out a document whose file has gone since, or a file that was moved would repeat its own old tab."""
        workspace, texts = self.server.workspace, {}
        self._once_on_disk &= {document.uri for document in workspace.text_documents.values()}
        for path, uri in self._open_documents(root).items():
            if Path(root, path).exists():
                self._once_on_disk.add(uri)
            elif uri in self._once_on_disk:
                continue
            texts[path] = workspace.get_text_document(uri).source
        return texts

    async def _ask_the_gate(self, root: str, question: Callable[[Checkout], T]) -> T | None:
        """Gives None, and tells the user, if the gate has no answer."""
        checkout = Checkout(root, self._config, self._open_texts(root))
        try:
            answer = await asyncio.get_running_loop().run_in_executor(self._worker, question, checkout)
        except (TheseusError, OSError) as error:
            if self._problems.get(root) != str(error):
                self._tell(str(error))
            self._problems[root] = str(error)
            return None
        self._problems.pop(root, None)
        return answer

    def _tell(self, text: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, f"theseus: {inert(text)}"))

    def _edited(self, uri: str) -> None:
        if located := _locate(uri):
            self._judge_soon(located[0])

    def _judge_soon(self, root: str) -> None:
        if root in self._waiting:
            self._waiting[root].cancel()
        self._waiting[root] = asyncio.create_task(self._judge(root))

    async def _judge(self, root: str) -> None:
        """A commit, or a `theseus accept` in a terminal, settles findings with no word from the editor."""
        await asyncio.sleep(_PAUSE_SECONDS)
        git = Git(root)
        while True:
            judged = _state_of(git)
            self._show(root, await self._ask_the_gate(root, Checkout.findings) or [])
            if not self._findings[root]:
                return
            while _state_of(git) == judged:
                await asyncio.sleep(_WATCH_SECONDS)

    def _show(self, root: str, findings: list[Finding]) -> None:
        # A file whose findings are gone gets an empty list, which clears them.
        by_path: dict[str, list[types.Diagnostic]] = {finding.path: [] for finding in self._findings.get(root, [])}
        for finding in findings:
            by_path.setdefault(finding.path, []).append(diagnostics.diagnostic(root, finding))
        self._findings[root] = findings
        documents = self._open_documents(root)
        for path, shown in by_path.items():
            uri = documents.get(path) or diagnostics.uri_of(root, path)
            self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown))

    def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        located = _locate(params.text_document.uri)
        if located is None:
            return []
        root, path = located
        selected = Place(path, params.range.start.line + 1, end_line=params.range.end.line + 1)
        here = [finding for finding in self._findings.get(root, []) if finding.place.overlaps(selected)]
        return [action for finding in here for action in diagnostics.actions(root, finding)]

    async def _mend(self, root: str, finding_id: str) -> None:
        versions = self._versions()
        edits = await self._ask_the_gate(root, lambda checkout: checkout.mend(finding_id))
        if not edits:
            return
        if self._versions() != versions:
            self._tell("the text changed while the mend was worked out, so nothing was edited")
            return
        documents = self._open_documents(root)
        changes = {
            documents.get(edit.path) or diagnostics.uri_of(root, edit.path): diagnostics.text_edits(edit)
            for edit in edits
        }
        await self.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(types.WorkspaceEdit(changes)))

    def _versions(self) -> dict[str, int | None]:
        return {uri: document.version for uri, document in self.server.workspace.text_documents.items()}

    async def _accept(self, root: str, finding_id: str) -> None:
        finding = next((one for one in self._findings.get(root, []) if one.id == finding_id), None)
        reason = await self._reason_for(finding) if finding else None
        if reason is None:
            return
        written = await self._ask_the_gate(root, lambda checkout: checkout.accept(finding_id, reason))
        if written:
            self._tell("accepted; the ledger entry is staged, to commit with the change", types.MessageType.Info)
            self._judge_soon(root)

    async def _reason_for(self, finding: Finding) -> str | None:
        """The protocol cannot prompt for text, so the user writes it in a file, as for a commit message."""
        with TemporaryDirectory(prefix="theseus-") as folder:
            file = Path(folder, "REASON.txt")
            file.write_text(_ASK_FOR_A_REASON.format(inert(finding.message)), encoding="utf-8")
            await self.server.window_show_document_async(types.ShowDocumentParams(file.as_uri(), take_focus=True))
            for _ in range(round(_SECONDS_FOR_A_REASON / _PAUSE_SECONDS)):
                await asyncio.sleep(_PAUSE_SECONDS)
                # An editor may remove the file for a moment as it saves.
                with suppress(ArgumentTypeError, FileNotFoundError):
                    lines = decode_utf8(file.read_bytes()).splitlines()
                    return reason_text(" ".join(line for line in lines if not line.startswith("# ")))
        return None
