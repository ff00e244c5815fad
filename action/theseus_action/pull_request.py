"""The comments of a pull request, through GitHub's API."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from github import Auth, Github, GithubException
from github.IssueComment import IssueComment
from github.PullRequest import ReviewComment
from github.PullRequestComment import PullRequestComment

from theseus_action.inline import InlineComment
from theseus_action.retry import explain, patiently
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import counted
from theseus_guard.review.event import Event, declared_move
from theseus_guard.review.markers import findings_in, is_marked, marker
from theseus_guard.review.publishing import OwnComment, Thread
from theseus_guard.review.retry import REQUEST_SECONDS, Failure

C = TypeVar("C", IssueComment, PullRequestComment)

_ACTIONS_BOT = "github-actions[bot]"


def connect(api_url: str, token: str) -> Github:
    if not token:
        raise TheseusError("there is no token")
    return Github(
        base_url=api_url,
        auth=Auth.Token(token),
        timeout=REQUEST_SECONDS,
        per_page=100,
        retry=None,
        lazy=True,
        seconds_between_requests=None,  # a run makes only a handful
        seconds_between_writes=None,
    )


class PullRequest(Thread):
    def __init__(self, api_url: str, token: str, repository: str, number: int) -> None:
        self._client = connect(api_url, token)
        self._repository = self._client.get_repo(repository)
        self._issue, self._pull = self._repository.get_issue(number), self._repository.get_pull(number)
        self._login: str | None = None

    def _own_login(self, authors: set[str]) -> str:
        """`GET /user` refuses the token of a workflow; GraphQL answers for every kind."""
        try:
            _, reply = self._client.requester.graphql_query("query { viewer { login } }", {})
        except (GithubException, OSError) as error:
            # A wrong guess in an outage would double the comment of a custom token.
            if explain(error).is_outage and _ACTIONS_BOT not in authors:
                raise
            return _ACTIONS_BOT
        return str(reply["data"]["viewer"]["login"])

    def _own(self, comments: Iterable[C]) -> list[C]:
        marked = [comment for comment in comments if is_marked(comment.body or "") and comment.user]
        if marked and self._login is None:
            self._login = self._own_login({comment.user.login for comment in marked})
        return [comment for comment in marked if comment.user.login in (self._login, f"{self._login}[bot]")]

    def own_comments(self) -> list[OwnComment]:
        return [OwnComment(one.body, one.edit, one.delete) for one in self._own(self._issue.get_comments())]

    def add_comment(self, body: str) -> None:
        self._issue.create_comment(body)

    def has_moved_on(self, event: Event) -> bool:
        pull = self._pull
        return (
            pull.head.sha != event.head
            or event.target_branch not in ("", pull.base.ref)
            or declared_move(label.name for label in pull.labels) != event.move
        )

    def explain(self, error: Exception) -> Failure:
        return explain(error)

    def findings_with_inline_comments(self) -> list[str]:
        comments = patiently(lambda: self._own(self._pull.get_review_comments()))
        return [finding for comment in comments for finding in findings_in(comment.body)]

    def delete_repeated_inline_comments(self) -> None:
        """Two runs at once can each post the same. The oldest stays."""
        seen = set()
        for comment in sorted(self._own(self._pull.get_review_comments()), key=lambda comment: comment.id):
            findings = tuple(findings_in(comment.body))
            if findings in seen:
                comment.delete()
            seen.add(findings)

    def review(self, head: str, comments: Sequence[InlineComment]) -> list[InlineComment]:
        """Posts the comments as one review, and gives those that GitHub refuses.

        A submitted review cannot be deleted, so one that may have arrived is left to the next run.
        """
        commit, drafts = self._repository.get_commit(head), list(map(_draft, comments))
        body = f"Theseus Guard: {counted(len(comments), 'new finding')} in the diff."
        try:
            patiently(lambda: self._pull.create_review(commit, body, "COMMENT", drafts), repeatable=False)
        except GithubException as error:
            if error.status != 422:
                raise
            # One line that GitHub's diff does not show sinks a whole review, and the answer does not say which.
            half = len(comments) // 2
            return self.review(head, comments[:half]) + self.review(head, comments[half:]) if half else [*comments]
        return []


def _draft(comment: InlineComment) -> ReviewComment:
    body = marker([comment.finding]) + comment.text
    draft = ReviewComment(path=comment.path, line=comment.last_line, side="RIGHT", body=body)
    if comment.first_line < comment.last_line:
        draft.update({"start_line": comment.first_line, "start_side": "RIGHT"})
    return draft
