"""Works out what the hook runner wants judged. It never says so itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple


class Target(NamedTuple):
    """With nothing set, the staged change."""

    base: str | None = None
    head: str | None = None
    all: bool = False


def runner_arguments() -> Sequence[str]:
    """The command line of the nearest pre-commit or prek above this process."""
    import psutil

    try:
        commands = (parent.cmdline() for parent in psutil.Process().parents())
        return next((command for command in commands if {"run", "try-repo"} & set(command)), ())
    except psutil.Error:
        return ()


def choose_target(
    environment: Mapping[str, str],
    has_staged: Callable[[], bool],
    arguments: Callable[[], Sequence[str]] = runner_arguments,
) -> Target:
    base, head = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    if base and head:
        return Target(base, head)
    if environment.get("PRE_COMMIT_REMOTE_BRANCH"):
        # A push that includes a root commit has no base.
        return Target(head=head or environment.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD")
    # Git sets this for the hooks of every commit, including an amend that stages nothing.
    if environment.get("GIT_INDEX_FILE"):
        return Target()
    if not has_staged():
        return Target(all=True)
    return Target(
        all=any(
            word == "--all-files" or (word[:1] == "-" and set(word[1:]) <= set("av") and "a" in word)
            for word in arguments()
        )
    )
