"""Every call to GitLab's API."""

from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from gitlab.client import Gitlab
from gitlab.exceptions import GitlabError

from theseus_guard.review.approval import Approval, Reviews
from theseus_guard.review.event import Event
from theseus_guard.review.markers import is_marked
from theseus_guard.review.publishing import OwnComment, Thread
from theseus_guard.review.retry import REQUEST_SECONDS, Failure, plain_failure

_RATE_LIMIT_PAUSE = 5  # python-gitlab's errors do not carry Retry-After
_DEVELOPER = 30  # the lowest role that may push
_NAME_FIELDS = ("username", "name", "public_email", "commit_email", "email")
_APPROVED = "approved this merge request"
_NO_WAITING: dict[str, Any] = {"obey_rate_limit": False}  # or the client sleeps for as long as it is told to


def _is_name_of(account: Mapping[str, Any], name: str) -> bool:
    """Tells whether a name or an address in a commit is one that GitLab shows for this account."""
    known = {str(account.get(field) or "").casefold() for field in _NAME_FIELDS} - {""}
    is_private_address = name.startswith(f"{account['id']}-") and "@users.noreply." in name
    return is_private_address or name.casefold() in known


class MergeRequest(Thread):
    def __init__(self, server_url: str, token: str, project: str, number: int) -> None:
        self._client = Gitlab(
            server_url, private_token=token, timeout=REQUEST_SECONDS, per_page=100, keep_base_url=True
        )
        self._project = self._client.projects.get(project, lazy=True)
        self._request = self._project.mergerequests.get(number, lazy=True)
        self._number = number

    @cached_property
    def _own_id(self) -> int:
        user: Any = self._client.http_get("/user", **_NO_WAITING)
        return int(user["id"])

    def _details(self) -> Any:
        return self._project.mergerequests.get(self._number, **_NO_WAITING)

    def _notes(self) -> list[Any]:
        return list(self._request.notes.list(iterator=True, order_by="created_at", sort="asc", **_NO_WAITING))

    def own_comments(self) -> list[OwnComment]:
        notes = self._request.notes
        return [
            OwnComment(note.body, partial(self._edit, note.id), partial(notes.delete, note.id, **_NO_WAITING))
            for note in self._notes()
            if is_marked(note.body or "") and note.author["id"] == self._own_id
        ]

    def _edit(self, note: int, body: str) -> None:
        self._request.notes.update(note, {"body": body}, **_NO_WAITING)

    def add_comment(self, body: str) -> None:
        self._request.notes.create({"body": body}, **_NO_WAITING)

    def has_moved_on(self, event: Event) -> bool:
        """Asks for the branch's own tip, since a merge request learns of a push only a moment later."""
        details = self._details()
        if details.sha == event.head:
            return False
        source = self._client.projects.get(details.source_project_id, lazy=True)
        return bool(source.branches.get(details.source_branch, **_NO_WAITING).commit["id"] != event.head)

    def explain(self, error: Exception) -> Failure:
        if not isinstance(error, GitlabError) or error.response_code is None:
            return plain_failure(error)
        status = error.response_code
        hint = " (the token needs the scope `api` and at least the role Reporter)" if status in (401, 403) else ""
        return Failure(f"GitLab answered {status}{hint}", status >= 500, _RATE_LIMIT_PAUSE if status == 429 else None)

    def reviews(self, signatures: Mapping[str, Collection[str]]) -> Reviews:
        """`signatures` holds the names and addresses in each commit, since GitLab links no account to a committer.

        An approval names no commit. It is for the version of the diff that stood when its system note was made.
        """
        users = [row["user"] for row in self._request.approvals.get(**_NO_WAITING).approved_by]
        notes = [note for note in self._notes() if note.system and note.body == _APPROVED] if users else []
        approved_at = {note.author["id"]: datetime.fromisoformat(note.created_at) for note in notes}
        versions = sorted(
            (datetime.fromisoformat(version.created_at), version.head_commit_sha)
            for version in (self._request.diffs.list(iterator=True, **_NO_WAITING) if users else ())
        )

        def approval(user: dict[str, Any]) -> Approval:
            moment = approved_at.get(user["id"])
            seen = [commit for made_at, commit in versions if moment and made_at < moment]
            # The author can read our token, and approve with it. A project's token is a bot's, which never counts.
            # A personal one already lets its reader do all that its owner can, so its owner counts like anyone.
            account = self._client.users.get(user["id"], **_NO_WAITING).attributes
            own = [commit for commit, names in signatures.items() if any(_is_name_of(account, one) for one in names)]
            may_write = self._may_write(user["id"])
            return Approval(user["username"], seen[-1] if seen else "", may_write, bool(account.get("bot")), own)

        return Reviews(self._details().author["username"], list(map(approval, users)))

    def _may_write(self, user: int) -> bool:
        try:
            return bool(self._project.members_all.get(user, **_NO_WAITING).access_level >= _DEVELOPER)
        except GitlabError as error:
            if error.response_code == 404:  # no member
                return False
            raise
