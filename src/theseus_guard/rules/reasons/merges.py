"""Finds a reason that one side of a merge added, and that resolving the conflict lost.

It is in no other parent, and not in the base of a range, so the usual comparison never sees it go.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.messages import say
from theseus_guard.model import Finding, Place
from theseus_guard.repo.change import Change, change_from
from theseus_guard.repo.history import list_commits
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.check import with_findings

if TYPE_CHECKING:
    from theseus_guard.rules.reasons.fates import Loss


class MergedSide(NamedTuple):
    change: Change  # from that side to the head
    ancestor: Change  # from the merge base to that side
    paths: frozenset[str]  # its files in which the merge lacks a comment that it added


def check(changes: Sequence[Change]) -> Iterator[Finding]:
    return (finding for side in merged_sides(changes) for finding, _ in lost_from(side))


def merged_sides(changes: Sequence[Change]) -> Iterator[MergedSide]:
    """Lists the sides that lost a comment, in the merge that is being committed or in each merge of the range."""
    head, bases = changes[0].head, [change.base.commit for change in changes if change.base.commit]
    if head.commit is None and len(bases) > 1:
        yield from filter(None, [_side(change, bases) for change in changes])
    elif head.commit and bases:
        yield from _committed_sides(changes[0], head.commit, bases)


def _committed_sides(change: Change, tip: str, bases: Sequence[str]) -> Iterator[MergedSide]:
    git = change.head.store.git
    excluded = [f"{base}^{{commit}}" for base in bases]
    parents_of = {commit.id: commit.parents for commit in list_commits(git, tip, "--not", *excluded)}
    for merge, parents in parents_of.items():
        # With one base, the usual comparison has all that a parent from outside the range can lose.
        sides = [parent for parent in parents if parent in parents_of or len(bases) > 1]
        if len(parents) < 2 or not sides:
            continue
        merged = change.head if merge == tip else change_from(merge, change.head).base
        for parent in sides:
            side = _side(change_from(parent, merged), parents)
            if side:
                yield side if merge == tip else side._replace(change=change_from(parent, change.head))


def _side(to_merge: Change, parents: Sequence[str]) -> MergedSide | None:
    side = to_merge.base
    # A shallow clone may lack the merge base, and unrelated histories have none.
    start = side.store.git.ask("merge-base", "--octopus", *parents)
    if start is None or start == side.commit:
        return None
    ancestor = change_from(start, side)
    paths = set()
    for file in ancestor.files:
        if file.path in to_merge.paths and side.is_parsed(file.path):
            lost, _ = to_merge.comment_edits(file.path)
            if lost.keys() - _remarks(ancestor.base, file.old_path):
                paths.add(file.path)
    return MergedSide(to_merge, ancestor, frozenset(paths)) if paths else None


def _remarks(snapshot: Snapshot, path: str) -> set[str]:
    return set(snapshot.facts(path).remarks) if snapshot.is_parsed(path) else set()


def lost_from(side: MergedSide) -> Iterator[tuple[Finding, "Loss"]]:
    from theseus_guard.rules.reasons.losses import losses_of
    from theseus_guard.rules.reasons.text import words_of

    losses = [loss for loss in losses_of(side.change, side.paths) if loss.reason.document.path in side.paths]
    if not losses:
        return
    # A reason that the side only moved or added to is an old one, which the other side was free to drop.
    start = side.ancestor.base
    old = "\n".join(words_of(text) for path in side.ancestor.old_sources for text in start.facts(path).remarks)

    def is_old(loss: "Loss") -> bool:
        return all(words_of(claim) in old for claim in loss.reason.prose.claims or [loss.reason.comment.text])

    for finding, loss in with_findings([loss for loss in losses if not is_old(loss)]):
        was = Place(*finding.related[0][:2], f"in {(side.change.base.commit or '')[:10]}, before it was merged")
        yield finding._replace(message=say("since a merge, {}", finding.message), related=(was,)), loss
