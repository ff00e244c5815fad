"""The job's clone, and fetching the history and the files that a shallow or partial checkout left out."""

import os
import subprocess
from collections.abc import Mapping

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode, git_program
from theseus_guard.source.languages import PARSED_SUFFIXES

_DEPTHS = (100, 2_000, 2**31 - 1)  # git reads the last as "everything"
_FETCH_SECONDS = 600
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")


class FetchError(TheseusError):
    """The remote cannot be reached, or does not have what we asked for."""


class Clone:
    def __init__(self, git: Git, credentials: Mapping[str, str] | None = None) -> None:
        """`credentials` are variables for git."""
        self.git = git
        self._environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0", **(credentials or {})}

    def fetch(self, *wanted: str, depth: int = _DEPTHS[0]) -> None:
        limit = [f"--depth={depth}"] if self.git.is_shallow() else []  # a depth would make a full clone shallow
        self._ask_origin(" and ".join(wanted), *_FETCH, *limit, "--", "origin", *wanted)

    def fetch_sources(self, *commits: str) -> None:
        """In one request. Left to itself, a partial clone asks for each file as we read it."""
        if self.git.ask("config", "--type=bool", "remote.origin.promisor") != "true":
            return
        sources = {
            blob
            for commit in commits
            for path, blob in self.git.files(commit).items()
            if path.endswith(PARSED_SUFFIXES)
        }
        listing = decode(self.git.run("rev-list", "--objects", "--no-walk", "--missing=print", *commits, "--"))
        if missing := sources & {line[1:] for line in listing.split("\n") if line.startswith("?")}:
            # With negotiation, the server would take it that we have the files of every commit that we have.
            command = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--filter=blob:none", "--stdin", "origin")
            self._ask_origin("the files of a partial clone", *command, stdin="\n".join(sorted(missing)).encode())

    def _ask_origin(self, what: str, *arguments: str, stdin: bytes = b"") -> None:
        try:
            subprocess.run(
                [git_program(), *arguments],
                cwd=self.git.root,
                env=self._environment,
                input=stdin,
                capture_output=True,
                timeout=_FETCH_SECONDS,
                check=True,
            )
        except subprocess.CalledProcessError as error:
            cause = decode(error.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
            raise FetchError(f"cannot fetch {what} from origin: {cause}") from error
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
