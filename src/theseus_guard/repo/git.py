"""Calls git. Reads objects and the index, never the working tree."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple, Self

from theseus_guard.model import TheseusError
from theseus_guard.repo.drafts import Drafts

MAX_BLOB_BYTES = 5 * 1024 * 1024

# Spelled out, so that nobody's git configuration changes a verdict.
RAW_DIFF = ("--raw", "-z", "--no-abbrev", "-r", "-M", "-l2000", "--no-ext-diff", "--no-textconv", "--no-relative")


class FileChange(NamedTuple):
    """One regular file in a diff. A side on which it does not exist has an empty path and id."""

    old_path: str
    old_id: str
    path: str
    id: str


def decode(raw: bytes) -> str:
    """Turns git's bytes into text that encodes back to the same bytes, in any locale."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def git_program() -> str:
    """Finds the full path of git.

    A bare `git` would find one in the checkout: on Windows always, elsewhere with `.` on the PATH. So would
    `shutil.which`.
    """
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise TheseusError("cannot run git: it is not on the PATH")


class Git:
    def __init__(self, directory: str = ".") -> None:
        self.root = directory
        self._command = [git_program()]
        self._reader: subprocess.Popen[bytes] | None = None
        self.drafts = Drafts()
        self._environment = {key: value for key, value in os.environ.items() if key != "GIT_DIFF_OPTS"}
        done = self._start("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
        if done.returncode:
            raise TheseusError(f"{os.path.abspath(directory)} is not in a git working tree: {_complaint(done)}")
        if done.stdout.startswith(b"--path-format"):  # an older git prints back the options that it does not know
            raise TheseusError(f"this needs git 2.31 or later, and found {self.ask('--version')}")
        self.root, self.git_dir, self.common_dir = os.fsdecode(done.stdout).rstrip("\n").split("\n")

    def configured(self, config: Iterable[str] = (), environment: Mapping[str, str] | None = None) -> Self:
        """Gives the same repository, called with more `key=value` settings and variables."""
        from copy import copy

        other = copy(self)
        other._reader = None
        other._command = [*self._command, *(part for setting in config for part in ("-c", setting))]
        other._environment = {**self._environment, **(environment or {})}
        return other

    @cached_property
    def no_hooks(self) -> list[str]:
        """The settings that keep the user's hooks from running. Newer gits also take hooks from their configuration."""
        keys = self.ask("config", "--name-only", "--get-regexp", r"^hook\..+\.command$") or ""
        names = [key.removesuffix(".command") for key in keys.splitlines()]
        return [f"core.hooksPath={os.devnull}", *(f"{name}.enabled=false" for name in names)]

    @property
    def cache_dir(self) -> str:
        return os.environ.get("THESEUS_CACHE") or os.path.join(self.common_dir, "theseus")

    @property
    def index_file(self) -> str:
        return os.path.join(self.root, self._environment.get("GIT_INDEX_FILE", os.path.join(self.git_dir, "index")))

    @property
    def objects_dir(self) -> str:
        usual = os.path.join(self.common_dir, "objects")
        return os.path.join(self.root, self._environment.get("GIT_OBJECT_DIRECTORY", usual))

    def _start(self, *args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(
                [*self._command, *args],
                cwd=self.root,
                env=self._environment,
                input=stdin,
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise TheseusError(f"cannot run git: {error}") from error

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        done = self._start(*args, stdin=stdin)
        if done.returncode:
            raise TheseusError(f"git failed: {_complaint(done)}")
        return done.stdout

    def ask(self, *args: str) -> str | None:
        """Gives the short answer of a command, or None if it fails."""
        done = self._start(*args)
        return None if done.returncode else decode(done.stdout).strip()

    def find_commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def commit(self, revision: str) -> str:
        found = self.find_commit(revision)
        if found is None:
            raise TheseusError(f"unknown revision '{revision}'{self._shallow_hint()}")
        return found

    def merge_base(self, *revisions: str) -> str:
        found = self.ask("merge-base", "--octopus", *map(self.commit, revisions))
        if found is None:
            raise TheseusError(f"{' and '.join(revisions)} have no common ancestor{self._shallow_hint()}")
        return found

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def _shallow_hint(self) -> str:
        return "; this clone is shallow, so try `git fetch --unshallow`" if self.is_shallow() else ""

    @cached_property
    def empty_tree(self) -> str:
        return decode(self.run("hash-object", "-t", "tree", "--stdin")).strip()

    def staged_parents(self) -> list[str]:
        """Lists the parents that the next commit will have."""
        head = self.find_commit("HEAD")
        # During `pre-merge-commit` there is no MERGE_HEAD yet, only these variables.
        incoming = [key.removeprefix("GITHEAD_").lower() for key in os.environ if key.startswith("GITHEAD_")]
        merge_head = os.path.join(self.git_dir, "MERGE_HEAD")
        if os.path.exists(merge_head):
            with open(merge_head, encoding="ascii") as file:
                incoming += file.read().split()
        return list(dict.fromkeys([head, *sorted(incoming)])) if head else []

    def files(self, commit: str | None) -> dict[str, str]:
        """Gives the blob id of each regular file in a commit, or in the index. Links and submodules are left out."""
        listing = self.run("ls-tree", "-r", "-z", "--full-tree", commit) if commit else self.run("ls-files", "-s", "-z")
        rows = [row.partition("\t") for row in decode(listing).split("\0") if row.startswith("100")]
        # Slicing is quicker than splitting, and every warm check lists all files.
        if commit:
            return {path: about[len("100644 blob ") :] for about, _, path in rows}
        for about, _, path in rows:
            if not about.endswith("0"):  # the stage
                raise TheseusError(f"{path}: unresolved merge conflict; resolve it and `git add` it first")
        return {path: about[len("100644 ") : -len(" 0")] for about, _, path in rows}

    def diff(self, base: str, head: str | None) -> list[FileChange]:
        """Lists the files that differ between a commit and another, or the index."""
        if head is None:
            output = self.run("diff-index", *RAW_DIFF, "--cached", "--ita-invisible-in-index", base, "--")
        else:
            output = self.run("diff-tree", *RAW_DIFF, base, head, "--")
        return next(parse_raw_diffs(output))[1]

    def blob(self, blob_id: str) -> bytes:
        """Reads at most one byte more than `MAX_BLOB_BYTES`, which is enough to tell that a blob is too large."""
        if blob_id in self.drafts:
            return self.drafts[blob_id][: MAX_BLOB_BYTES + 1]
        if self._reader is None:
            self._reader = subprocess.Popen(
                [*self._command, "cat-file", "--batch"],
                cwd=self.root,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests is not None
        assert replies is not None
        requests.write(blob_id.encode() + b"\n")
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            self.close()
            raise TheseusError(f"git has no object {blob_id}; a partial clone needs its remote to be reachable")
        size = int(header[2])
        content = replies.read(min(size, MAX_BLOB_BYTES + 1))
        if len(content) < size:
            self.close()  # quicker than draining a huge blob
        else:
            replies.read(1)
        return content

    def merged_text(self, ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
        """Merges three versions of a file as git would. Gives None if they conflict."""
        from pathlib import Path
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="theseus-") as folder:
            files = {Path(folder, "ours"): ours, Path(folder, "base"): base, Path(folder, "theirs"): theirs}
            for file, content in files.items():
                file.write_bytes(content)
            done = self._start("merge-file", "--stdout", "--quiet", *map(str, files))
        return None if done.returncode else done.stdout

    def stage(self, paths: Iterable[str]) -> None:
        """Stages exactly these files, or their removal, even if they are ignored or outside a sparse checkout."""
        listed = b"".join(encode(path) + b"\0" for path in paths)
        self.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=listed)

    @contextmanager
    def including_unstaged(self) -> Iterator[None]:
        """Reads the index that `git commit -a` would use. Git throws that one away when a hook stops the commit."""
        import shutil
        import tempfile

        usual, index = self._environment, self.index_file
        with tempfile.TemporaryDirectory() as folder:
            self._environment = usual | {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            try:
                if os.path.exists(index):
                    shutil.copy2(index, self._environment["GIT_INDEX_FILE"])
                    self.run("add", "--update")
                self.close()  # so that it sees the new blobs
                yield
            finally:
                self._environment = usual

    def close(self) -> None:
        if self._reader is not None:
            with self._reader as reader:
                reader.kill()
            self._reader = None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return decode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")


def parse_raw_diffs(output: bytes) -> Iterator[tuple[str, list[FileChange]]]:
    """Splits `--raw -z` output at each commit header. What precedes the first header comes first."""
    header = ""
    changes: list[FileChange] = []
    fields = iter(decode(output).split("\0")[:-1])
    for field in fields:
        if not field.lstrip("\n").startswith(":"):
            yield header, changes
            header, changes = field.lstrip("\n"), []
            continue
        old_mode, mode, old_id, new_id, status = field.lstrip("\n:").split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        old = (old_path, old_id) if old_mode.startswith("100") else ("", "")
        new = (path, new_id) if mode.startswith("100") else ("", "")
        if old != new:
            changes.append(FileChange(*old, *new))
    yield header, changes
