"""Brings the pull request up to date. Nothing that goes wrong here changes the verdict."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from theseus_action.inline import InlineComment
from theseus_action.inputs import Inputs
from theseus_action.log import notice
from theseus_action.pull_request import PullRequest
from theseus_action.retry import explain
from theseus_action.runner import Runner
from theseus_guard.output.plain import counted
from theseus_guard.review.event import Event
from theseus_guard.review.publishing import keep_comment, optional


class News(NamedTuple):
    markdown: Callable[[int], str]  # from the bytes that it may take
    needs_attention: bool = True
    inline: Sequence[InlineComment] = ()


def publish(runner: Runner, inputs: Inputs, event: Event, news: News) -> None:
    if event.pull_request is None or (inputs.comment == "never" and not news.inline):
        return
    with optional("comment on the pull request", explain, notice):
        pull = PullRequest(runner.api_url, inputs.token, runner.repository, event.pull_request)
        post_inline = partial(_post_untold, pull, event.head, news.inline)
        keep_comment(pull, event, inputs.comment, news.markdown, news.needs_attention, notice, post_inline)


def _post_untold(pull: PullRequest, head: str, comments: Sequence[InlineComment], told: Sequence[str]) -> list[str]:
    untold = [comment for comment in comments if comment.finding not in told]
    posted = pull.findings_with_inline_comments() if untold else []
    new = [comment for comment in untold if comment.finding not in posted]
    refused = pull.review(head, new) if new else []
    if refused:
        notice(f"GitHub refused {counted(len(refused), 'inline comment')}. The report has every finding.")
    if len(new) > len(refused):
        with optional("look for and delete repeated inline comments", explain, notice):
            pull.delete_repeated_inline_comments()
    return [comment.finding for comment in untold if comment not in refused]
