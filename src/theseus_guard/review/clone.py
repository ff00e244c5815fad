"""The job's clone, and fetching the history and the files that a shallow or partial checkout left out."""

import os
import subprocess

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode, git_program
from theseus_guard.repo.history import list_commits
from theseus_guard.source.languages import PARSED_SUFFIXES

_DEPTHS = (100, 2_000, 2**31 - 1)  # git reads the last as "everything"
_HISTORY = 50  # commits behind the merge base; no rule looks further back
_FETCH_SECONDS = 600
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")


class FetchError(TheseusError):
    """The remote cannot be reached, or does not have what we asked for."""


class Clone:
    def __init__(self, git: Git, remote: str = "origin") -> None:
        """`remote` is the name or URL of the repository that holds the target branch."""
        self.git = git
        self._remote = remote

    def fetch(self, *wanted: str, depth: int = _DEPTHS[0]) -> None:
        limit = [f"--depth={depth}"] if self.git.is_shallow() else []  # a depth would make a full clone shallow
        self._ask_remote(" and ".join(wanted), *_FETCH, *limit, "--", self._remote, *wanted)

    def fetch_whole_history(self, commit: str) -> None:
        if self.git.is_shallow():
            self.fetch(commit, depth=_DEPTHS[-1])

    def fetch_sources(self, *commits: str) -> None:
        """Fetches the missing source files in one request. A partial clone would ask for each as we read it."""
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
            self._ask_remote("the files of a partial clone", *command, stdin="\n".join(sorted(missing)).encode())

    def _ask_remote(self, what: str, *arguments: str, stdin: bytes = b"") -> None:
        try:
            subprocess.run(
                [git_program(), *arguments],
                cwd=self.git.root,
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},
                input=stdin,
                capture_output=True,
                timeout=_FETCH_SECONDS,
                check=True,
            )
        except subprocess.CalledProcessError as error:
            cause = decode(error.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
            raise FetchError(f"cannot fetch {what} from {self._remote}: {cause}") from error
        except subprocess.TimeoutExpired as error:
            raise FetchError(f"fetching from {self._remote} took more than {_FETCH_SECONDS} seconds") from error

    def merge_base(self, base: str, head: str) -> str:
        """Gives the merge base that a full clone would, and fetches the recent history that rules read behind it."""
        for depth in _DEPTHS:
            if self._shows_merge_base(base, head):
                break
            self.fetch(base, head, depth=depth)
        merge_base = self.git.merge_base(base, head)
        if self._is_cut_off_soon_after(merge_base):
            deepen = f"--deepen={_HISTORY}"
            self._ask_remote(f"the history of {merge_base}", *_FETCH, deepen, "--", self._remote, base, head)
        return merge_base

    def _is_cut_off_soon_after(self, commit: str) -> bool:
        recent = list_commits(self.git, "--first-parent", f"--max-count={_HISTORY}", commit)
        return len(recent) < _HISTORY and bool(self.parents(recent[-1].id))

    def _shows_merge_base(self, base: str, head: str) -> bool:
        if not (self.git.find_commit(base) and self.git.find_commit(head)):
            return False
        if not self.git.is_shallow():
            return True
        # A common ancestor is not enough: a nearer one may lie behind a commit whose parents were cut off.
        cut_off = list_commits(self.git, "--max-parents=0", f"{base}...{head}")
        candidates = self.git.ask("merge-base", "--all", base, head) or ""
        return not cut_off and len(candidates.split()) == 1

    def parents(self, commit: str) -> list[str]:
        """Reads the parents from the commit's object, which names them even at depth 1. A missing one has none."""
        header = (self.git.ask("cat-file", "commit", "--end-of-options", commit) or "").partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def fetch_branch(self, branch: str) -> str:
        """Gives the tip that the remote has now. A runner that keeps its checkout may hold an older one."""
        tracking = f"refs/remotes/origin/{branch}"
        self.fetch(f"+refs/heads/{branch}:{tracking}")
        return self.git.commit(tracking)

    def branch_tip(self, branch: str) -> str:
        """Gives the tip that the remote has now or, if it cannot be asked, the one that this clone knows."""
        try:
            return self.fetch_branch(branch)
        except FetchError:
            for prefix in ("refs/remotes/origin", "refs/heads"):
                if known := self.git.find_commit(f"{prefix}/{branch}"):
                    return known
            raise
