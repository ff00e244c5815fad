"""Every call to GitHub's API."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from github import Auth, Github, GithubException
from github.IssueComment import IssueComment
from github.PullRequest import ReviewComment
from github.PullRequestComment import PullRequestComment

from theseus_action.inline import InlineComment
from theseus_action.markers import findings_in, is_marked, marker
from theseus_action.retry import is_outage, patiently
from theseus_guard.formats.plain import counted

C = TypeVar("C", IssueComment, PullRequestComment)

_ACTIONS_BOT = "github-actions[bot]"
_REQUEST_SECONDS = 10


class PullRequest:
    def __init__(self, api_url: str, token: str, repository: str, number: int) -> None:
        self._client = Github(
            base_url=api_url,
            auth=Auth.Token(token),
            timeout=_REQUEST_SECONDS,
            per_page=100,
            retry=None,
            lazy=True,
            seconds_between_requests=None,  # a run makes only a handful
            seconds_between_writes=None,
        )
        self._repository = self._client.get_repo(repository)
        self._issue, self._pull = self._repository.get_issue(number), self._repository.get_pull(number)
        self._login: str | None = None
        self._listed: list[IssueComment] | None = None

    def _own_login(self, authors: set[str]) -> str:
        """`GET /user` refuses the token of a workflow; GraphQL answers for every kind."""
        try:
            _, reply = self._client.requester.graphql_query("query { viewer { login } }", {})
        except (GithubException, OSError) as error:
            # A wrong guess in an outage would double the comment of a custom token.
            if is_outage(error) and _ACTIONS_BOT not in authors:
                raise
            return _ACTIONS_BOT
        return str(reply["data"]["viewer"]["login"])

    def _own(self, comments: Iterable[C]) -> list[C]:
        """Anyone can paste the marker, so the author must be us as well."""
        marked = [comment for comment in comments if is_marked(comment.body or "") and comment.user]
        if marked and self._login is None:
            self._login = self._own_login({comment.user.login for comment in marked})
        return [comment for comment in marked if comment.user.login in (self._login, f"{self._login}[bot]")]

    def _comments(self) -> list[IssueComment]:
        if self._listed is None:
            self._listed = self._own(self._issue.get_comments())
        return self._listed

    def comment(self) -> str | None:
        """The body of our comment."""
        return next((comment.body for comment in patiently(self._comments)), None)

    def set_comment(self, body: str) -> None:
        def write() -> None:
            comments = self._comments()
            if not comments:
                self._listed = None  # look again before a second try: only the reply may have been lost
                self._issue.create_comment(body)
            elif comments[0].body != body:
                comments[0].edit(body)

        patiently(write)

    def delete_extra_comments(self) -> None:
        """Two runs at once can each post one. The oldest stays."""
        for extra in patiently(self._comments)[1:]:
            extra.delete()

    def findings_with_inline_comments(self) -> list[str]:
        comments = patiently(lambda: self._own(self._pull.get_review_comments()))
        return [finding for comment in comments for finding in findings_in(comment.body)]

    def review(self, head: str, comments: Sequence[InlineComment]) -> None:
        """A submitted review cannot be deleted, so one that may have arrived is left to the next run."""
        commit, drafts = self._repository.get_commit(head), list(map(_draft, comments))
        body = f"Theseus Guard: {counted(len(comments), 'new finding')} in the diff."
        patiently(lambda: self._pull.create_review(commit, body, "COMMENT", drafts), repeatable=False)


def _draft(comment: InlineComment) -> ReviewComment:
    body = marker([comment.finding]) + comment.text
    draft = ReviewComment(path=comment.path, line=comment.last_line, side="RIGHT", body=body)
    if comment.first_line < comment.last_line:
        draft.update({"start_line": comment.first_line, "start_side": "RIGHT"})
    return draft
