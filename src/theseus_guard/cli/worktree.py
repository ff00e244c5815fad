"""The few writes to the working tree. Each file is replaced whole or not at all."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git


def file_in(git: Git, path: str) -> Path:
    """Refuses to follow a symbolic link out of the repository."""
    file = Path(git.root, path).resolve()
    if not file.is_relative_to(Path(git.root).resolve()):
        raise TheseusError(f"{path} leads outside the repository")
    return file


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


def write_and_stage(git: Git, files: Mapping[str, bytes | None]) -> None:
    """None deletes a file."""
    for path, content in files.items():
        if content is None:
            file_in(git, path).unlink(missing_ok=True)
        else:
            write_file(git, path, content)
    git.stage(files)
