"""Works out what the hook runner wants judged. It never passes that on, so its command line is read."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

_RUNNERS = ("pre-commit", "pre_commit", "prek")


class Target(NamedTuple):
    """A target is what the runner wants judged. With nothing set, that is the staged change."""

    base: str | None = None
    head: str | None = None
    all: bool = False
    pushed_to: str = ""  # the ref on the remote
    is_unasked: bool = False  # everything is judged only because nothing is staged


def _is_runner(word: str) -> bool:
    """This also knows `prek.exe`, `pre-commit-4.7.0.pyz`, Nix's `.pre-commit-wrapped` and `pre_commit/__main__.py`."""
    return PurePath(word.removesuffix("__main__.py")).name.lstrip(".").lower().startswith(_RUNNERS)


def _commands_above() -> Iterator[list[str]]:
    """Gives the command line of each process above this one, nearest first, as far as they can be read."""
    import psutil

    with suppress(psutil.Error):
        for parent in psutil.Process().parents():
            yield parent.cmdline()


def _runner_arguments() -> Sequence[str]:
    """Gives the command line of the nearest pre-commit or prek, from its name on."""
    for command in _commands_above():
        for position, word in enumerate(command):
            if _is_runner(word):
                return command[position:]
    return ()


def is_amending() -> bool:
    """Git tells a hook nothing of `--amend`, so its own command line is read. It takes any start of a long option."""
    for command in _commands_above():
        if command and PurePath(command[0]).stem == "git":
            return any(word.startswith("--am") and "--amend".startswith(word) for word in command)
    return False


def _means_all_files(word: str) -> bool:
    """pre-commit takes any start of a long option, and both runners take short ones in a cluster such as `-va`."""
    return (word.startswith("--a") and "--all-files".startswith(word)) or re.match(r"-[vq]*a", word) is not None


def choose_target(environment: Mapping[str, str], has_staged: Callable[[], bool]) -> Target:
    base, head = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    pushed_to = environment.get("PRE_COMMIT_REMOTE_BRANCH", "")
    if base and head:
        return Target(base, head, pushed_to=pushed_to)
    if pushed_to:
        # A push that includes a root commit has no base.
        return Target(head=head or environment.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD", pushed_to=pushed_to)
    # Git sets this for the hooks of every commit, including an amend that stages nothing.
    if environment.get("GIT_INDEX_FILE"):
        return Target()
    if any(map(_means_all_files, _runner_arguments())):
        return Target(all=True)
    return Target() if has_staged() else Target(all=True, is_unasked=True)
