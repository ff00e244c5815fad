"""The files on disk, as `git add --all` would stage them.

Git does stage them, in a scratch index and object store, so line ends, filters and renames come out as they will in
the commit. The new blobs are then held in memory, as `Git.drafts`.
"""

import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from theseus_guard.repo.git import MAX_BLOB_BYTES, Git, decode, encode

# Installed packages that nobody has ignored yet. They are out of scope, and can be a hundred thousand files.
_UNTRACKED = ("--others", "--exclude-standard", "--exclude=node_modules/", "--exclude=site-packages/")
_SCRATCH_CONFIG = (
    f"core.hooksPath={os.devnull}",  # `post-index-change` is not for this index
    "core.splitIndex=false",  # the shared half would be written to the git directory
    "core.safecrlf=false",
    "core.looseCompression=0",
    "core.bigFileThreshold=1024g",  # a larger file would go to a pack
)


class Edits(NamedTuple):
    """How the disk differs from the index."""

    listing: bytes  # git's own, which names every staged blob too
    tracked: list[str]  # edited, deleted or in conflict
    untracked: list[str]


class KeptTree(NamedTuple):
    """The disk as it once was."""

    commit: str | None  # HEAD at that time
    tree: str
    objects: str  # the folder that holds what git's own store lacks


def unstaged_paths(git: Git) -> list[str]:
    return sorted(set(decode(git.run("ls-files", "-z", "--modified", *_UNTRACKED)).split("\0")[:-1]))


def edits_on_disk(git: Git) -> Edits:
    listing = git.run("ls-files", "-z", "-t", "--stage", "--modified", *_UNTRACKED)
    rows = [decode(row) for row in listing.split(b"\0") if row.startswith((b"C", b"M", b"?"))]
    tracked = {row.partition("\t")[2] for row in rows if row[0] != "?"}
    # A repository inside this one is listed as a folder.
    return Edits(listing, sorted(tracked), [row[2:] for row in rows if row[0] == "?" and not row.endswith("/")])


def regular_files(git: Git, paths: Iterable[str]) -> dict[str, os.stat_result]:
    """Those that git would stage as files: no link, and not behind one."""
    root = os.path.realpath(git.root)
    is_real = cache(lambda folder: os.path.realpath(folder) == os.path.normpath(folder))
    found = {}
    for path in paths:
        file = os.path.join(root, os.fsdecode(encode(path)))
        try:
            status = os.lstat(file)
        except (FileNotFoundError, NotADirectoryError):
            continue
        if stat.S_ISREG(status.st_mode) and is_real(os.path.dirname(file)):
            found[path] = status
    return found


def fingerprint(git: Git, edits: Edits) -> str:
    """Changes when a file does. It goes by content, since two edits can share one timestamp."""
    from hashlib import blake2b

    whole = blake2b(edits.listing, digest_size=16)
    for path, status in regular_files(git, [*edits.tracked, *edits.untracked]).items():
        whole.update(encode(f"\0{path}\0{status.st_size}\0"))
        if status.st_size > MAX_BLOB_BYTES:
            whole.update(b"%d" % status.st_mtime_ns)
        else:
            with open(os.path.join(git.root, os.fsdecode(encode(path))), "rb") as file:
                whole.update(file.read())
    return whole.hexdigest()


@contextmanager
def scratch_store(git: Git, objects: str = "", borrowed: Iterable[str] = ()) -> Iterator[Git]:
    """A git with an empty index, which reads every object and writes new ones elsewhere: to `objects`, to keep them."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="theseus-") as folder:
        objects = objects or os.path.join(folder, "objects")
        os.makedirs(os.path.join(objects, "info"))
        with open(os.path.join(objects, "info", "alternates"), "wb") as file:
            file.writelines(os.fsencode(store) + b"\n" for store in (git.objects_dir, *borrowed))
        places = {"GIT_INDEX_FILE": os.path.join(folder, "index"), "GIT_OBJECT_DIRECTORY": objects}
        yield git.configured(_SCRATCH_CONFIG, places)


@contextmanager
def staged_aside(git: Git, edits: Edits, kept: KeptTree | None = None) -> Iterator[Git]:
    """A git whose index is the disk, and which knows the tree `kept`. `git.drafts` gains the blobs of both."""
    borrowed = [kept.objects] if kept else []
    with scratch_store(git, borrowed=borrowed) as aside:
        _stage(git, edits, aside)
        for store in (aside.objects_dir, *borrowed):
            git.drafts.loaded.update(_loose_blobs(store))
        yield aside


def keep_tree(git: Git, edits: Edits, objects: str) -> KeptTree:
    """Records the disk in the new folder `objects`, to be the base of a later change."""
    with scratch_store(git, objects) as aside:
        _stage(git, edits, aside)
        tree = decode(aside.run("write-tree", "--missing-ok")).strip()
    return KeptTree(git.find_commit("HEAD"), tree, objects)


def _stage(git: Git, edits: Edits, aside: Git) -> None:
    from shutil import copy2

    from theseus_guard.source.languages import PARSED_SUFFIXES

    if os.path.exists(git.index_file):
        copy2(git.index_file, aside.index_file)  # with its time, by which git knows whose timestamps to distrust
    edited = regular_files(git, edits.tracked)
    if gone := [path for path in edits.tracked if path not in edited]:
        aside.run("update-index", "--force-remove", "-z", "--stdin", stdin=encode("\0".join(gone) + "\0"))
    # Large untracked data bears on no verdict. Large source is kept, to be named as unreadable.
    new = [
        path
        for path, status in regular_files(git, edits.untracked).items()
        if status.st_size <= MAX_BLOB_BYTES or path.endswith(PARSED_SUFFIXES)
    ]
    if edited or new:
        aside.stage([*edited, *new])


def _loose_blobs(objects: str) -> Iterator[tuple[str, bytes]]:
    for prefix in set(os.listdir(objects)) - {"info", "pack"}:
        for entry in os.scandir(os.path.join(objects, prefix)):
            with open(entry, "rb") as file:
                header, _, content = zlib.decompress(file.read()).partition(b"\0")
            if header.startswith(b"blob "):
                yield prefix + entry.name, content
