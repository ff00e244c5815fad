"""The few writes to the working tree. Each file is replaced whole or not at all."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode, encode


def file_in(git: Git, path: str) -> Path:
    """Refuses to follow a symbolic link out of the repository."""
    file = Path(git.root, os.fsdecode(encode(path))).resolve()
    if not file.is_relative_to(Path(git.root).resolve()):
        raise TheseusError(f"{path} leads outside the repository")
    return file


def path_in(root: str, given: str) -> str:
    """A path from the command line as git spells it: `.` for the root, and starting with `../` outside it."""
    return decode(os.fsencode(Path(os.path.relpath(os.path.realpath(given), os.path.realpath(root))).as_posix()))


def files_under(path: str, files: Iterable[str]) -> list[str]:
    return [file for file in files if path in (".", file) or file.startswith(f"{path}/")]


def read_file(git: Git, path: str) -> bytes | None:
    file = file_in(git, path)
    return file.read_bytes() if file.exists() else None


def write_file(git: Git, path: str, content: bytes) -> None:
    file = file_in(git, path)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _put(git: Git, path: str, content: bytes | None) -> None:
    if content is None:
        file_in(git, path).unlink(missing_ok=True)
    else:
        write_file(git, path, content)


def write_and_stage(git: Git, files: Mapping[str, bytes | None], unstaged: Collection[str] = ()) -> None:
    """None deletes a file. If anything fails, such as a busy index, all are put back: a second try starts afresh."""
    before: dict[str, bytes | None] = {}
    try:
        for path, content in files.items():
            old = read_file(git, path)
            _put(git, path, content)
            before[path] = old
        # Where a path is a symbolic link, it is the file behind it that changed.
        git.stage(path_in(git.root, str(file_in(git, path))) for path in files if path not in unstaged)
    except BaseException:
        for path, old in before.items():
            _put(git, path, old)
        raise
