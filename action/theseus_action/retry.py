"""What an error of PyGithub means."""

from collections.abc import Callable
from typing import TypeVar

from github import GithubException

from theseus_guard.review.retry import Failure, plain_failure, with_retries

T = TypeVar("T")


def explain(error: Exception, permission: str = "pull-requests: write") -> Failure:
    if not isinstance(error, GithubException):
        return plain_failure(error)
    message = str(error.data.get("message", "")) if isinstance(error.data, dict) else ""
    cause = f"GitHub answered {error.status} {message}".rstrip(". ")
    if error.status == 403 and "rate limit" not in message.lower():
        cause += f" (the token needs `{permission}`"
        cause += ", which a fork's never has)" if permission.endswith("write") else ")"
    seconds = str((error.headers or {}).get("retry-after", ""))
    return Failure(cause, error.status >= 500, int(seconds) if seconds.isdecimal() else None)


def patiently(work: Callable[[], T], repeatable: bool = True) -> T:
    return with_retries(work, explain, repeatable)
