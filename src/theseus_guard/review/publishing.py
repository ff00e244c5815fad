"""Keeps one comment on a pull request up to date. Nothing that goes wrong here changes the verdict."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from theseus_guard.output.comment import COMMENT_LIMIT
from theseus_guard.review.baseline import Notice
from theseus_guard.review.event import Event
from theseus_guard.review.markers import findings_in, marker
from theseus_guard.review.retry import Failure, with_retries

CommentMode = Literal["always", "on-findings", "never"]


class OwnComment(NamedTuple):
    body: str
    edit: Callable[[str], object]
    delete: Callable[[], object]


class Thread(ABC):
    """The comments of one pull request. A host supplies the four abstract methods."""

    _listed: list[OwnComment] | None = None

    @abstractmethod
    def own_comments(self) -> list[OwnComment]:
        """Lists our comments, oldest first. Anyone can paste the marker, so the author must be us as well."""

    @abstractmethod
    def add_comment(self, body: str) -> None: ...

    @abstractmethod
    def has_moved_on(self, event: Event) -> bool:
        """Tells whether the pull request is no longer what the event says."""

    @abstractmethod
    def explain(self, error: Exception) -> Failure: ...

    def _comments(self) -> list[OwnComment]:
        if self._listed is None:
            self._listed = self.own_comments()
        return self._listed

    def comment(self) -> str | None:
        """Gives the body of our comment, if there is one."""
        return next((comment.body for comment in with_retries(self._comments, self.explain)), None)

    def set_comment(self, body: str) -> None:
        def write() -> None:
            comments = self._comments()
            if not comments:
                self._listed = None  # look again before a second try: only the reply may have been lost
                self.add_comment(body)
            elif comments[0].body.strip() != body.strip():
                comments[0].edit(body)

        with_retries(write, self.explain)

    def delete_extra_comments(self) -> None:
        """Two runs at once can each post one. The oldest stays."""
        for extra in with_retries(self._comments, self.explain)[1:]:
            extra.delete()


@contextmanager
def optional(task: str, explain: Callable[[Exception], Failure], notice: Notice) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        notice(f"Could not {task}: {explain(error).cause}. The verdict stands.")


def _is_overtaken(thread: Thread, event: Event) -> bool:
    with suppress(Exception):  # in doubt, publish: the next request names the trouble
        return thread.has_moved_on(event)
    return False


def keep_comment(
    thread: Thread,
    event: Event,
    mode: CommentMode,
    markdown: Callable[[int], str],
    needs_attention: bool,
    notice: Notice,
    post_inline: Callable[[list[str]], list[str]] | None = None,
) -> None:
    """`markdown` is given the bytes that it may take. `post_inline` gets the findings told so far, and gives more."""
    if _is_overtaken(thread, event):
        notice("The request has changed since this run began, so the comment is left to a newer run.")
        return
    previous = None if mode == "never" else thread.comment()
    # The comment remembers the inline ones, so that one which a reviewer deleted does not come back.
    told = findings_in(previous or "")
    if post_inline:
        with optional("post inline comments", thread.explain, notice):
            told += post_inline(told)
    if mode == "always" or (mode == "on-findings" and (needs_attention or previous)):
        first_line = marker(told)
        thread.set_comment(first_line + markdown(COMMENT_LIMIT - len(first_line)))
        with optional("look for and delete a second comment", thread.explain, notice):
            thread.delete_extra_comments()
