"""`acceptance: approved`: an acceptance counts once another writer has approved a commit that contains it.

The author of the request cannot approve it, nor can the author or the committer of a commit that wrote the entry.
When the host cannot be asked, nothing counts.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.ledger.entries import Acceptance
from theseus_guard.model import TheseusError
from theseus_guard.output.markdown import code
from theseus_guard.output.plain import counted
from theseus_guard.repo.change import Change
from theseus_guard.repo.history import commits_that_changed
from theseus_guard.review.clone import Clone, FetchError

_LISTED = 10


class Approval(NamedTuple):
    """An approval that stands: it is not dismissed, and the same reviewer gave no other verdict later."""

    reviewer: str
    commit: str  # empty if the host does not say
    may_write: bool
    is_bot: bool
    own_commits: Collection[str]  # those of the commits asked about that the reviewer wrote or committed


class Reviews(NamedTuple):
    author: str
    approvals: Sequence[Approval]


# It is given the commits that wrote the acceptances, and raises a TheseusError that says why it cannot answer.
AskReviews = Callable[[Collection[str]], Reviews]


class Waiting(NamedTuple):
    """The acceptances that do not count yet."""

    entries: Mapping[str, Acceptance]
    author: str = ""
    discounted: Sequence[tuple[str, str]] = ()  # who approved, and why that is not enough
    failure: str = ""  # why the host could not be asked

    def lines(self, as_text: Callable[[str], str] = code) -> list[str]:
        """`as_text` makes outside text inert."""
        author = f"the author, {as_text(self.author)}" if self.author else "the author"
        return [
            f"Waiting for approval: {counted(len(self.entries), 'acceptance')}. An acceptance counts once someone "
            f"with write access, other than {author}, approves a commit that contains it.",
            *(
                f"- {as_text(entry.finding)} {entry.rule} in {as_text(entry.path)}: {as_text(entry.reason)}"
                for entry in list(self.entries.values())[:_LISTED]
            ),
            *(f"- Approved by {as_text(name)}, {why}." for name, why in self.discounted[:_LISTED]),
            *([f"- The approvals could not be read: {as_text(self.failure)}"] if self.failure else []),
        ]


def _objection(approval: Approval, author: str) -> str:
    if approval.reviewer.lower() == author.lower():
        return "who is the author"
    if approval.is_bot:
        return "which is a bot"
    return "" if approval.may_write else "who has no write access"


def _files_in(clone: Clone, commit: str) -> dict[str, str] | None:
    """Lists the files of an approved commit, which a rebase leaves on no branch. None means that it is gone."""
    if commit and not clone.git.find_commit(commit):
        with suppress(FetchError):
            clone.fetch(commit)
    return clone.git.files(commit) if commit and clone.git.find_commit(commit) else None


def waiting_acceptances(clone: Clone, change: Change, ask: AskReviews) -> Waiting | None:
    entries = gate.added_acceptances(change)
    head, base = change.head.commit or "HEAD", change.base.commit
    written_in = {path: set(commits_that_changed(clone.git, path, head, base)) for path in entries}
    try:
        author, approvals = ask(set().union(*written_in.values()))
    except TheseusError as error:
        return Waiting(entries, failure=str(error))
    discounted = []
    for approval in approvals:
        if objection := _objection(approval, author):
            discounted.append((approval.reviewer, objection))
            continue
        seen = _files_in(clone, approval.commit)
        if seen is None:
            discounted.append((approval.reviewer, "but for a commit that cannot be found"))
            continue
        own = {path for path in entries if written_in[path].intersection(approval.own_commits)}
        # The content is compared, so that an entry which was edited after the approval waits again.
        unseen = {path for path in entries if seen.get(path) != change.head.files[path]}
        entries = {path: entry for path, entry in entries.items() if path in own | unseen}
        why = "who wrote or committed the acceptance" if own else "but for a commit without these"
        discounted.append((approval.reviewer, why))
    return Waiting(entries, author, discounted) if entries else None
