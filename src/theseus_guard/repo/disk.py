"""The files on disk, as `git add --all` would stage them.

Git does stage the source, in a scratch index and object store, so line ends, filters and renames come out as they
will in the commit. The new blobs are then held in memory, as `Git.drafts`. Any other edited file may be huge or
private, so it is not even opened: the index gets a placeholder, and the content is loaded if a rule asks for it.
"""

import os
import stat
import zlib
from _blake2 import blake2b  # hashlib would load OpenSSL
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple

from theseus_guard.model import digest
from theseus_guard.repo.git import MAX_BLOB_BYTES, Git, decode, encode
from theseus_guard.source.languages import (
    INCLUDE_SUFFIX,
    LONGEST_SHEBANG,
    PARSED_SUFFIXES,
    UNPARSED_SUFFIXES,
    suffix_of_script,
)

# Installed packages that nobody has ignored yet. They are out of scope, and can be a hundred thousand files.
_UNTRACKED = ("--others", "--exclude-standard", "--exclude=node_modules/", "--exclude=site-packages/")
_SCRATCH_CONFIG = (
    "core.splitIndex=false",  # the shared half would be written to the git directory
    "core.safecrlf=false",
    "core.looseCompression=0",
    "core.bigFileThreshold=1024g",  # a larger file would go to a pack
    "fastimport.unpackLimit=0",  # placeholders stay in a pack, apart from the loose drafts
)


class Edits(NamedTuple):
    """How the disk differs from the index."""

    listing: bytes  # git's own, which names every staged blob too
    tracked: list[str]  # edited, deleted or in conflict
    untracked: list[str]
    unsaved: Mapping[str, bytes] = {}  # an editor's text, which takes the place of the file at that path


class KeptTree(NamedTuple):
    """The disk as it once was."""

    commit: str | None  # the commit under it
    tree: str
    objects: str  # the folder that holds every object of the tree that the commit lacks
    stamps: dict[str, str]  # of the edited files that are not source; the tree has them as the commit does


def unstaged_paths(git: Git) -> list[str]:
    return sorted(set(decode(git.run("ls-files", "-z", "--modified", *_UNTRACKED)).split("\0")[:-1]))


def edits_on_disk(git: Git) -> Edits:
    listing = git.run("ls-files", "-z", "-t", "--stage", "--modified", *_UNTRACKED)
    tracked, untracked = set(), []
    for row in listing.split(b"\0"):
        if row.startswith((b"C", b"M")):
            tracked.add(decode(row.partition(b"\t")[2]))
        elif row.startswith(b"?") and not row.endswith(b"/"):  # a repository inside this one is listed as a folder
            untracked.append(decode(row[2:]))
    return Edits(listing, sorted(tracked), untracked)


def _file(git: Git, path: str) -> str:
    return os.path.join(git.root, os.fsdecode(encode(path)))


def regular_files(git: Git, paths: Iterable[str]) -> dict[str, os.stat_result]:
    """The status of those paths that git would stage as files: no link, and not behind one."""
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


def stamp_of(status: os.stat_result) -> str:
    """A text that changes when the file is written."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_always_read(git: Git, path: str, status: os.stat_result) -> bool:
    """Whether a file on disk is source in a language that we parse, or steers every check."""
    name = path.rpartition("/")[2]
    if status.st_size > MAX_BLOB_BYTES:
        return False
    if (
        name.endswith((*PARSED_SUFFIXES, INCLUDE_SUFFIX))
        or name in (".gitattributes", ".gitignore")
        or path.startswith(".theseus/")
    ):
        return True
    if "." in name or not os.access(_file(git, path), os.R_OK):
        return False
    with open(_file(git, path), "rb") as file:
        return bool(suffix_of_script(file.read(LONGEST_SHEBANG)))


def fingerprint(git: Git, edits: Edits) -> str:
    """A text that changes when any file does. Source goes by its content, since two edits can share one timestamp."""
    whole = blake2b(edits.listing, digest_size=16)
    for path, status in regular_files(git, [*edits.tracked, *edits.untracked]).items():
        whole.update(encode(f"\0{path}\0{status.st_size}\0"))
        if is_always_read(git, path, status):
            with open(_file(git, path), "rb") as file:
                whole.update(file.read())
        else:
            whole.update(stamp_of(status).encode())
    return whole.hexdigest()


@contextmanager
def scratch_store(git: Git, borrowed: Iterable[str] = ()) -> Iterator[Git]:
    """A git with an empty index, which reads every object, those in `borrowed` too, and writes new ones elsewhere."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="theseus-") as folder:
        objects = os.path.join(folder, "objects")
        os.makedirs(os.path.join(objects, "info"))
        with open(os.path.join(objects, "info", "alternates"), "wb") as file:
            file.writelines(os.fsencode(store) + b"\n" for store in (git.objects_dir, *borrowed))
        places = {"GIT_INDEX_FILE": os.path.join(folder, "index"), "GIT_OBJECT_DIRECTORY": objects}
        yield git.configured([*git.no_hooks, *_SCRATCH_CONFIG], places)


@contextmanager
def staged_aside(git: Git, edits: Edits, kept: KeptTree | None = None) -> Iterator[Git]:
    """A git whose index is the disk, and which knows the tree `kept`. `git.drafts` gains the blobs of both."""
    borrowed = [kept.objects] if kept else []
    with scratch_store(git, borrowed) as aside:
        _copy_index(git, aside)
        _stage_disk(git, edits, aside)
        for path, content in edits.unsaved.items():
            blob_id = aside.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=content)
            set_entries(aside, {path: decode(blob_id).strip()})
        for store in (aside.objects_dir, *borrowed):
            git.drafts.loaded.update(_loose_blobs(store))
        yield aside


def set_entries(aside: Git, blob_ids: Mapping[str, str]) -> None:
    """Puts these blobs into a scratch index, by path. An empty id takes the path out."""
    gone = "".join(f"{path}\0" for path, blob_id in blob_ids.items() if not blob_id)
    rows = "".join(f"100644 {blob_id}\t{path}\0" for path, blob_id in blob_ids.items() if blob_id)
    if gone:
        aside.run("update-index", "--force-remove", "-z", "--stdin", stdin=encode(gone))
    if rows:
        aside.run("update-index", "-z", "--index-info", stdin=encode(rows))


def _copy_index(git: Git, aside: Git) -> None:
    from shutil import copy2

    if os.path.exists(git.index_file):
        copy2(git.index_file, aside.index_file)  # with its time, by which git knows whose timestamps to distrust


def _stage_disk(git: Git, edits: Edits, aside: Git) -> None:
    files = regular_files(git, [*edits.tracked, *edits.untracked])
    gone = [path for path in edits.tracked if path not in files]
    # The area map follows source that we do not parse through a rename, which git finds by content.
    moved_suffixes = tuple({os.path.splitext(path)[1] for path in gone}.intersection(UNPARSED_SUFFIXES))
    staged, others = [], {}
    for path, status in files.items():
        may_be_moved = path.endswith(moved_suffixes) and status.st_size <= MAX_BLOB_BYTES
        if may_be_moved or is_always_read(git, path, status):
            staged.append(path)
        else:
            others[path] = status
    placeholders = _placeholders(aside, others)
    set_entries(aside, dict.fromkeys(gone, "") | placeholders)
    if staged:
        aside.stage(staged)
    for path, blob_id in placeholders.items():
        git.drafts.deferred[blob_id] = partial(_content_if_staged, git, path)


def _placeholders(aside: Git, files: Mapping[str, os.stat_result]) -> dict[str, str]:
    """Writes a tiny blob for each file, unlike any other and new with each edit, and gives their ids."""
    if not files:
        return {}
    commands = []
    for path, status in files.items():
        text = digest(path, stamp_of(status), size=16)
        commands.append(f"blob\nmark :1\ndata {len(text)}\n{text}\nget-mark :1\n")
    blob_ids = decode(aside.run("fast-import", "--quiet", stdin="".join(commands).encode())).split()
    return dict(zip(files, blob_ids, strict=True))


def _content_if_staged(git: Git, path: str) -> bytes:
    with scratch_store(git) as aside:
        _copy_index(git, aside)  # whether git converts line ends depends on the staged blob
        aside.run("update-index", "--add", "--replace", "--", path)
        return aside.run("cat-file", "blob", f":0:{path}")


def _loose_blobs(objects: str) -> Iterator[tuple[str, bytes]]:
    for prefix in set(os.listdir(objects)) - {"info", "pack"}:
        for entry in os.scandir(os.path.join(objects, prefix)):
            with open(entry, "rb") as file:
                header, _, content = zlib.decompress(file.read()).partition(b"\0")
            if header.startswith(b"blob "):
                yield prefix + entry.name, content
