"""`acceptance: approved`: an acceptance counts once another writer has approved a commit that contains it.

When the host cannot be asked, nothing counts.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.ledger.entries import Acceptance
from theseus_guard.model import TheseusError
from theseus_guard.output.markdown import code
from theseus_guard.output.plain import counted
from theseus_guard.repo.change import Change
from theseus_guard.repo.workspace import Workspace
from theseus_guard.review.clone import Clone, FetchError

_LISTED = 10


class Approval(NamedTuple):
    """One that stands: not dismissed, and not followed by another verdict of the same reviewer."""

    reviewer: str
    commit: str  # empty if the host does not say
    may_write: bool
    is_bot: bool = False


class Reviews(NamedTuple):
    author: str
    approvals: Sequence[Approval]


AskReviews = Callable[[], Reviews]  # raises a TheseusError that says why it cannot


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


def needs_approval(workspace: Workspace, change: Change, target: str) -> bool:
    """The tip of the target branch is asked too, or a branch that starts from an older commit would escape."""
    if change.settings.acceptance == "approved":
        return True
    with suppress(TheseusError):  # broken settings mean the defaults
        return workspace.snapshot(target).settings.acceptance == "approved"
    return False


def _objection(approval: Approval, author: str) -> str:
    if approval.reviewer.lower() == author.lower():
        return "who is the author"
    if approval.is_bot:
        return "which is a bot"
    return "" if approval.may_write else "who has no write access"


def _files_in(clone: Clone, commit: str) -> dict[str, str] | None:
    """After a rebase, the approved commit is on no branch. None if the host has dropped it."""
    if commit and not clone.git.find_commit(commit):
        with suppress(FetchError):
            clone.fetch(commit)
    return clone.git.files(commit) if commit and clone.git.find_commit(commit) else None


def waiting_acceptances(clone: Clone, change: Change, ask: AskReviews) -> Waiting | None:
    entries = gate.added_acceptances(change)
    if not entries:
        return None
    try:
        author, approvals = ask()
    except TheseusError as error:
        return Waiting(entries, failure=str(error))
    discounted = []
    for approval in approvals:
        if objection := _objection(approval, author):
            discounted.append((approval.reviewer, objection))
        elif (seen := _files_in(clone, approval.commit)) is None:
            discounted.append((approval.reviewer, "but for a commit that cannot be found"))
        else:
            # By content, so that an entry which was edited after the approval waits again.
            entries = {path: entry for path, entry in entries.items() if seen.get(path) != change.head.files[path]}
            discounted.append((approval.reviewer, "but for a commit without these"))
    return Waiting(entries, author, discounted) if entries else None
