"""Brings the pull request up to date. Nothing that goes wrong here changes the verdict."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from github import GithubException

from theseus_action.event import Event
from theseus_action.inline import InlineComment
from theseus_action.inputs import Inputs
from theseus_action.log import notice
from theseus_action.markers import findings_in, marker
from theseus_action.pull_request import PullRequest
from theseus_action.runner import Runner
from theseus_guard.formats.comment import COMMENT_LIMIT
from theseus_guard.model import TheseusError


class News(NamedTuple):
    markdown: Callable[[int], str]  # from the bytes that it may take
    needs_attention: bool = True
    inline: Sequence[InlineComment] = ()


def publish(runner: Runner, inputs: Inputs, event: Event, news: News) -> None:
    keeps_comment = inputs.comment != "never"
    if event.pull_request is None or not (keeps_comment or news.inline):
        return
    with _optional("comment on the pull request"):
        if not inputs.token:
            raise TheseusError("there is no token")
        pull = PullRequest(runner.api_url, inputs.token, runner.repository, event.pull_request)
        previous = pull.comment() if keeps_comment else None
        # The comment remembers the inline ones, so that one which a reviewer deleted does not come back.
        told = findings_in(previous or "")
        with _optional("post inline comments"):
            told += _post_untold(pull, event.head, [comment for comment in news.inline if comment.finding not in told])
        if keeps_comment and (inputs.comment == "always" or news.needs_attention or previous):
            first_line = marker(told)
            pull.set_comment(first_line + news.markdown(COMMENT_LIMIT - len(first_line)))
            with _optional("look for and delete a second comment"):
                pull.delete_extra_comments()


def _post_untold(pull: PullRequest, head: str, comments: Sequence[InlineComment]) -> list[str]:
    posted = pull.findings_with_inline_comments() if comments else []
    new = [comment for comment in comments if comment.finding not in posted]
    if new:
        pull.review(head, new)
    return [comment.finding for comment in comments]


@contextmanager
def _optional(task: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # on an odd reply PyGithub raises anything, even AssertionError
        notice(f"Could not {task}: {_cause(error)}. The verdict stands, and the job summary has the report.")


def _cause(error: Exception) -> str:
    if not isinstance(error, GithubException):
        return str(error) or repr(error)
    message = str(error.data.get("message", "")) if isinstance(error.data, dict) else ""
    lacks_permission = error.status == 403 and "rate limit" not in message.lower()
    hint = " (the token needs `pull-requests: write`, which a fork's never has)" * lacks_permission
    return f"GitHub answered {error.status} {message}".rstrip(". ") + hint
