"""Which lines of a file a change touched, read by unidiff."""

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
_LAYOUT = ("-U3", "--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic")


class Hunks(NamedTuple):
    """Line numbers of the new file."""

    added: frozenset[int]
    shown: tuple[range, ...]  # each hunk with its context: where a review comment can stand


def _patch(git: Git, *blob_ids: str) -> bytes:
    diff = ("-c", "diff.suppressBlankEmpty=false", "diff", *_PATCH, *_LAYOUT)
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
