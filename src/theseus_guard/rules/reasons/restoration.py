"""Gives the new contents of the files in which dropped reasons are put back. Nothing is written here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.model import Finding, Insertion, Place, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.check import with_findings
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.losses import losses_of
from theseus_guard.rules.reasons.merges import MergedSide, lost_from, merged_sides
from theseus_guard.rules.reasons.placement import insertion_in, with_its_own_bytes
from theseus_guard.rules.reasons.text import words_of
from theseus_guard.source.syntax.editing import insert_comments


class Restored(NamedTuple):
    contents: dict[str, bytes]  # of each file of the head that gets a comment back
    insertions: list[Insertion]
    problems: list[str]  # why a reason could not be put back


def restored_files(
    changes: Sequence[Change], findings: Iterable[Finding], merged: Iterable[MergedSide] | None = None
) -> Restored:
    """Finds each reason's code anew in the head of `changes`, which may be later than the head that was judged.

    `merged` holds the sides of merges that may have lost a reason. By default they are those of `changes`.
    """
    head = changes[0].head
    wanted = [finding for finding in findings if finding.rule == "reason-dropped"]
    losses = _losses_by_place(changes[0], merged_sides(changes) if merged is None else merged) if wanted else {}
    by_path: dict[str, list[Insertion]] = defaultdict(list)
    problems = []
    for finding in wanted:
        change, loss = losses.get(finding.related[0], (None, None))
        if loss and loss.survivor and loss.survivor.is_ambiguous:
            problems.append(f"{finding.path}: {finding.id} is not restored: its code now stands in several places")
        elif change and loss and loss.survivor:
            insertion = insertion_in(change, loss, loss.survivor)
            by_path[insertion.path].append(with_its_own_bytes(change, loss, insertion))
        elif loss or _is_hidden_by_an_error(finding, head):
            problems.append(f"{finding.path}: left as it is: the code of {finding.id} has changed since it was staged")
    return _with_insertions(head, by_path, problems)


def _with_insertions(head: Snapshot, by_path: Mapping[str, list[Insertion]], problems: list[str]) -> Restored:
    contents, inserted = {}, []
    for path, insertions in by_path.items():
        try:
            contents[path] = insert_comments(head.language(path), head.content(path), insertions)
            inserted += insertions
        except TheseusError as error:
            problems.append(f"{path}: left as it is: {error}")
    return Restored(contents, inserted, problems)


def _losses_by_place(change: Change, merged: Iterable[MergedSide]) -> dict[Place, tuple[Change, Loss]]:
    """Lists each loss, and the change that shows it, by the place where its reason stood."""
    found = {finding.related[0]: (change, loss) for finding, loss in with_findings(losses_of(change))}
    for side in merged:
        for finding, loss in lost_from(side):
            found[finding.related[0]] = side.change, loss
    return found


def _is_hidden_by_an_error(finding: Finding, head: Snapshot) -> bool:
    """A loss that is no longer seen was either mended already, or lies in code that no longer parses."""
    if not head.is_parsed(finding.path) or not head.problem(finding.path):
        return False
    return words_of(finding.message.quote) not in words_of(head.text(finding.path))
