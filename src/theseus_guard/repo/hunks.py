"""Which lines of a file a change touched, read by unidiff."""

import posixpath
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from theseus_guard.repo.disk import scratch_store
from theseus_guard.repo.git import FileChange, Git, decode

# Diffing two blob ids keeps paths, attributes and personal settings out of it.
_PATCH = (
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-relative",
    "--text",
    "--src-prefix=a/",
    "--dst-prefix=b/",
)
_LAYOUT = ("--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic")
_BLOB_IDS = re.compile(r"(?m)^index (\w+)\.\.(\w+)")

Blobs = tuple[str, str]  # the ids of a file's content before and after


class Replacement(NamedTuple):
    """Old lines, and the new lines in their place. An empty side starts at the line that follows the gap."""

    old: range
    new: range


class Hunks(NamedTuple):
    """Line numbers of the new file."""

    added: frozenset[int]
    shown: tuple[range, ...]  # each hunk with its context: where a review comment can stand


def _patch(git: Git, *blob_ids: str) -> bytes:
    diff = ("-c", "diff.suppressBlankEmpty=false", "diff", *_PATCH, "-U3", *_LAYOUT)
    if not any(blob_id in git.drafts for blob_id in blob_ids):
        return git.run(*diff, *blob_ids)
    with scratch_store(git) as aside:
        return aside.run(*diff, *(_stored(aside, blob_id) for blob_id in blob_ids))


def _stored(aside: Git, blob_id: str) -> str:
    """The id under which a scratch store has this content. For a deferred draft, that is not the id that it goes by."""
    if blob_id not in aside.drafts:
        return blob_id
    return decode(aside.run("hash-object", "-w", "--no-filters", "--stdin", stdin=aside.drafts[blob_id])).strip()


def hunks_of(git: Git, file: FileChange) -> Hunks:
    from unidiff.patch import PatchSet

    if not file.path or file.id == file.old_id:
        return Hunks(frozenset(), ())
    if not file.old_path:
        whole = range(1, len(git.blob(file.id).removesuffix(b"\n").split(b"\n")) + 1)
        return Hunks(frozenset(whole), (whole,))
    # As one string, which unidiff splits at LF alone: to git, a lone CR or a form feed ends no line.
    hunks = [hunk for patched in PatchSet(decode(_patch(git, file.old_id, file.id))) for hunk in patched]
    added = frozenset(line.target_line_no or 0 for hunk in hunks for line in hunk if line.is_added)
    return Hunks(added, tuple(range(hunk.target_start, hunk.target_start + hunk.target_length) for hunk in hunks))


def added_lines(git: Git, base: str | None, head: str | None, files: Sequence[FileChange]) -> dict[str, set[int]]:
    """Gives the numbers of the lines that each file gained. One call of git serves those of a commit or the index."""
    edits: dict[Blobs, list[Replacement]] = {}
    # Asking by suffix keeps the command short, and large data out of the patch.
    pathspecs = {f"*{suffix}" for file in files if file.old_path and (suffix := posixpath.splitext(file.path)[1])}
    if base and pathspecs:
        sides = ("diff-tree", "-r", base, head) if head else ("diff-index", "--cached", base)
        options = ("-M", "--diff-filter=MR", "-p", *_PATCH, "-U0", "--full-index", *_LAYOUT)
        edits = _replacements(git.run(*sides, *options, "--", *sorted(pathspecs)))
    added = {}
    for file in files:
        if (file.old_id, file.id) in edits:
            added[file.path] = {line for edit in edits[file.old_id, file.id] for line in edit.new}
        else:
            added[file.path] = set(hunks_of(git, file).added)
    return added


def replacements_between(git: Git, blobs: Blobs) -> list[Replacement]:
    patch = git.run("diff", *_PATCH, "-U0", "--full-index", *_LAYOUT, *blobs)
    return _replacements(patch).get(blobs, [])


def replacements_in(git: Git, commits: Collection[str], pathspecs: Collection[str]) -> dict[Blobs, list[Replacement]]:
    """Reads the edits that these commits made to old files, in one call of git."""
    options = ("--stdin", "-r", "-M", "--diff-filter=MR", "-p", *_PATCH, "-U0", "--full-index", *_LAYOUT)
    listed = "".join(f"{commit}\n" for commit in commits)
    return _replacements(git.run("diff-tree", *options, "--no-commit-id", "--", *pathspecs, stdin=listed.encode()))


def _replacements(patch: bytes) -> dict[Blobs, list[Replacement]]:
    from unidiff.patch import PatchSet

    found = {}
    for text in decode(patch).split("\ndiff --git "):
        header, start, hunks = text.partition("\n@@")
        blob_ids = _BLOB_IDS.search(header)
        if blob_ids and hunks:
            # unidiff fails on some paths, so it gets a header of ours.
            (file,) = PatchSet(f"--- a\n+++ b{start}{hunks}\n", metadata_only=True)
            found[blob_ids[1], blob_ids[2]] = [
                Replacement(
                    _lines(hunk.source_start, hunk.source_length), _lines(hunk.target_start, hunk.target_length)
                )
                for hunk in file
            ]
    return found


def _lines(start: int, count: int) -> range:
    """For an empty side, git gives the line before the gap."""
    return range(start, start + count) if count else range(start + 1, start + 1)
