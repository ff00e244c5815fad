"""Chooses the commits that the head of an event is judged against."""

from collections.abc import Callable
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.review.clone import Clone, FetchError
from theseus_guard.review.event import Event
from theseus_guard.review.published import bases_of_push

Notice = Callable[[str], None]  # writes a line to the job's log


class Baseline(NamedTuple):
    bases: list[str]  # a finding must be new against each; the first push of a repository has none
    target: str | None  # the commit whose settings, locks and marks judge the change


def baseline_of(clone: Clone, event: Event, notice: Notice) -> Baseline:
    """Also fetches the history that judging will need."""
    if event.default_branch:
        return _of_push(clone, event, notice)
    baseline = _against(clone, _target_tip(clone, event), event.head)
    if baseline.bases == [event.head]:
        # The request is merged already, and against the tip it would seem to change nothing.
        return _against(clone, event.base, event.head)
    return baseline


def _against(clone: Clone, tip: str, head: str) -> Baseline:
    return Baseline([clone.merge_base(tip, head)], tip)


def _target_tip(clone: Clone, event: Event) -> str:
    """The base that an event names can lag behind the target branch, so the remote is asked first."""
    if not event.target_branch:
        return event.base
    if event.base_is_fork_point:
        return clone.branch_tip(event.target_branch)
    try:
        return clone.fetch_branch(event.target_branch)
    except FetchError:
        return event.base


def _of_push(clone: Clone, event: Event, notice: Notice) -> Baseline:
    lost_tip = None
    if event.base:
        try:
            old = _against(clone, event.base, event.head)
        except FetchError as error:
            lost_tip = error  # a force push can leave the old tip out of reach
        else:
            return old if event.to_default_branch else _of_side_branch(clone, event, old, notice)
    default = _against(clone, clone.branch_tip(event.default_branch), event.head)
    if default.bases != [event.head] or not event.to_default_branch:
        return default
    # Compared with itself, the default branch would always pass.
    if lost_tip:
        raise TheseusError(f"nothing to compare this push with: {lost_tip}")
    return Baseline([], None)


def _of_side_branch(clone: Clone, event: Event, old: Baseline, notice: Notice) -> Baseline:
    try:
        default = _against(clone, clone.branch_tip(event.default_branch), event.head)
    except TheseusError as error:  # a branch such as gh-pages shares no history with it
        notice(f"Judged against the old tip alone, and not against {event.default_branch}: {error}.")
        return old
    return Baseline(bases_of_push(clone.git, event.head, event.base, *default.bases), default.target)
