"""The copies that the release which blessed a ledger could not see. An upgrade must not fail `check --all` on them.

Of the first release we know what it missed. Of a later one we know that it recorded all that it saw, and which
files it read otherwise.
"""

import re
from collections.abc import Collection, Iterable

from theseus_guard.ledger.entries import MARKER_PATH, RELEASE, Entry, release_in
from theseus_guard.model import FunctionInFile
from theseus_guard.repo.attributes import GeneratedMarks, attribute_files, generated_patterns
from theseus_guard.repo.history import commits_that_changed
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.copies import idioms
from theseus_guard.rules.copies.allowance import Unseen
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.source.languages import name_of
from theseus_guard.source.syntax import parsing

_FIRST_LANGUAGES = ("python", "javascript", "typescript", "tsx", "go", "rust", "java")
# What 0.2.0 did not read, or reduced to other tokens.
_LANGUAGES_READ_ANEW = ("notebook", "c", "cpp", "kotlin", "swift", "shell", "vue")
_TEXT_READ_ANEW = rb"\A#!.*\b(deno|bun|tsx|ts-node)\b|\b\d[\d_]*(\.\d*)?[eE][-+]?\d|\.\d*0[fFdDmMj]"


def unseen_among(
    workspace: Workspace, index: Snapshot, marker: bytes, copies: Collection[FunctionInFile], entries: Iterable[Entry]
) -> Unseen:
    """`marker` is the content of the ledger's own file."""
    release = release_in(marker)
    if release == RELEASE or not copies:
        return Unseen()
    if release:
        return _unseen_by_a_later_release(workspace, index, copies)
    return _unseen_by_the_first_release(workspace, index, copies, entries)


def _unseen_by_a_later_release(workspace: Workspace, index: Snapshot, copies: Collection[FunctionInFile]) -> Unseen:
    blessing = next(iter(commits_that_changed(workspace.git, MARKER_PATH)), None)
    fresh = _new_since(workspace, index, blessing)
    # Of a group that it could not see, it went on letting copies be committed.
    hidden = {copy.body.prints.renamed for copy in copies if _is_seen_anew(index, copy)}
    doubtful = {copy for copy in fresh if copy.body.prints.renamed in hidden}
    if doubtful:
        fresh -= doubtful - _new_since(workspace, index, workspace.git.commit("HEAD"))
    return Unseen(set(copies) - fresh, fresh)


def _unseen_by_the_first_release(
    workspace: Workspace, index: Snapshot, copies: Collection[FunctionInFile], entries: Iterable[Entry]
) -> Unseen:
    git, missed = workspace.git, _missed_by_the_first_release(index, {copy.path for copy in copies})
    # It recorded nothing inside a copy, and some of its copies no longer count as such.
    recorded = {member for entry in entries if entry.group for member in entry.group.members}
    unseen = {copy for copy in copies if copy.path in missed or not recorded.isdisjoint(_holders(copy))}
    unseen.update(filter(_was_taken_for_an_override, copies))
    # A committed copy may date from before the upgrade. One that is only staged cannot.
    since = git.commit("HEAD") if unseen and git.ask("rev-parse", "--verify", f"HEAD:{MARKER_PATH}") else None
    fresh = _new_since(workspace, index, since)
    return Unseen(unseen - fresh, fresh)


def _holders(copy: FunctionInFile) -> list[tuple[str, str]]:
    names = copy.function.qualified.split(".")
    return [(copy.path, ".".join(names[:size])) for size in range(1, len(names))]


def _new_since(workspace: Workspace, index: Snapshot, commit: str | None) -> set[FunctionInFile]:
    return set(Comparison(workspace.change(commit, None, index.files)).new) if commit else set()


def _is_seen_anew(index: Snapshot, copy: FunctionInFile) -> bool:
    return _was_taken_for_an_override(copy) or _is_read_anew(index, copy.path)


def _was_taken_for_an_override(copy: FunctionInFile) -> bool:
    """0.2.0 let small methods of one name pass even if they were private."""
    return copy.function.private and idioms.is_small(copy.body)


def _is_read_anew(index: Snapshot, path: str) -> bool:
    if index.language(path).name in _LANGUAGES_READ_ANEW or path.lower().endswith((".module", ".inc")):
        return True
    return bool(re.search(_TEXT_READ_ANEW, index.content(path)))


def _missed_by_the_first_release(index: Snapshot, paths: Iterable[str]) -> set[str]:
    rules = [
        (path.removesuffix(".gitattributes"), generated_patterns(index.content(path)))
        for path in attribute_files(index.files)
    ]
    marks = GeneratedMarks(rules)
    return {path for path in paths if name_of(path) not in _FIRST_LANGUAGES or marks[path] or _was_misread(index, path)}


def _was_misread(index: Snapshot, path: str) -> bool:
    """It took prose for the mark of a generator, ended lines at a lone CR, and lost functions to a grammar's error."""
    content, language = index.content(path), index.language(path)
    header = content.split(b"\n")[: min(function.line for function in index.facts(path).functions) - 1]
    if b"generated" in b" ".join(header).lower() or re.search(rb"\r(?!\n)", content) or _is_read_anew(index, path):
        return True
    return parsing.parse(language._replace(gaps=()), parsing.decoded(language, content)).has_error
