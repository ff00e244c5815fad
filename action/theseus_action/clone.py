"""The job's clone, and fetching the history that a shallow checkout left out."""

import os
import subprocess
from base64 import b64encode

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode

_DEPTHS = (100, 2_000, 2**31 - 1)  # git reads the last as "everything"
_FETCH_SECONDS = 600
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")


class FetchError(TheseusError):
    """The remote cannot be reached, or does not have what we asked for."""


class Clone:
    def __init__(self, git: Git, server_url: str, token: str) -> None:
        self.git = git
        self._environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        self._credentials: tuple[str, ...] = ()
        if token:
            # The empty value drops the header that the checkout may have stored: GitHub refuses two.
            key = f"http.{server_url}/.extraheader"
            self._credentials = ("-c", f"{key}=", f"--config-env={key}=THESEUS_FETCH_HEADER")
            secret = b64encode(f"x-access-token:{token}".encode()).decode()
            self._environment["THESEUS_FETCH_HEADER"] = f"Authorization: basic {secret}"

    def fetch(self, *wanted: str, depth: int = _DEPTHS[0]) -> None:
        limit = [f"--depth={depth}"] * self.git.is_shallow()  # a depth would make a full clone shallow
        try:
            subprocess.run(
                ["git", *self._credentials, *_FETCH, *limit, "origin", *wanted],
                cwd=self.git.root,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_FETCH_SECONDS,
                check=True,
            )
        except subprocess.CalledProcessError as error:
            cause = decode(error.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
            raise FetchError(f"cannot fetch {' and '.join(wanted)} from origin: {cause}") from error
        except subprocess.TimeoutExpired as error:
            raise FetchError(f"fetching from origin took more than {_FETCH_SECONDS} seconds") from error

    def merge_base(self, base: str, head: str) -> str:
        """The one that a full clone would give."""
        for depth in _DEPTHS:
            if self._shows_merge_base(base, head):
                break
            self.fetch(base, head, depth=depth)
        return self.git.merge_base(base, head)

    def _shows_merge_base(self, base: str, head: str) -> bool:
        if not (self.git.find_commit(base) and self.git.find_commit(head)):
            return False
        if not self.git.is_shallow():
            return True
        # A common ancestor is not enough: a nearer one may lie behind a commit whose parents were cut off.
        cut_off = self.git.run("rev-list", "--max-parents=0", f"{base}...{head}", "--")
        candidates = self.git.ask("merge-base", "--all", base, head) or ""
        return not cut_off and len(candidates.split()) == 1

    def parents(self, commit: str) -> list[str]:
        """Read from the object, which names them even in a clone of depth 1. Empty if the commit is not here."""
        header = (self.git.ask("cat-file", "commit", "--end-of-options", commit) or "").partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def branch_tip(self, branch: str) -> str:
        tracking = f"refs/remotes/origin/{branch}"
        try:
            self.fetch(f"+refs/heads/{branch}:{tracking}")  # a self-hosted runner keeps old refs
        except FetchError:
            if known := self.git.find_commit(tracking) or self.git.find_commit(f"refs/heads/{branch}"):
                return known
            raise
        return self.git.commit(tracking)
