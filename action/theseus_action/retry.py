"""When a failed request is worth repeating. PyGithub's own policy can sleep for an hour and repeats a POST blindly."""

import time
from collections.abc import Callable
from typing import TypeVar

from github import GithubException

T = TypeVar("T")

_PAUSES = (1, 2)  # seconds
_LONGEST_PAUSE = 10


def is_outage(error: Exception) -> bool:
    """After one of these, nobody knows whether the request took effect."""
    return error.status >= 500 if isinstance(error, GithubException) else isinstance(error, OSError)


def _asked_pause(error: Exception) -> int | None:
    """What a rate limit asks for, if we can afford it."""
    headers = (error.headers or {}) if isinstance(error, GithubException) else {}
    seconds = str(headers.get("retry-after", ""))
    return int(seconds) if seconds.isdecimal() and int(seconds) <= _LONGEST_PAUSE else None


def patiently(work: Callable[[], T], repeatable: bool = True) -> T:
    """Work that is not `repeatable` is tried again only after a refusal, which is sure to have done nothing."""
    for usual_pause in _PAUSES:
        try:
            return work()
        except (GithubException, OSError) as error:
            pause = _asked_pause(error)
            if not (repeatable if is_outage(error) else pause is not None):
                raise
            time.sleep(usual_pause if pause is None else pause)
    return work()
