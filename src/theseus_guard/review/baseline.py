"""Chooses the commits that the head of an event is judged against."""

from collections.abc import Callable

from theseus_guard.model import TheseusError
from theseus_guard.review.clone import Clone, FetchError
from theseus_guard.review.event import Event
from theseus_guard.review.published import bases_of_push

Notice = Callable[[str], None]  # writes a line to the job's log


def baselines(clone: Clone, event: Event, notice: Notice) -> list[str]:
    """Gives the commits that a finding must be new against. The first push of a repository has none.

    Each is a tip, whose settings and locks judge the change. The history down to its merge base is fetched too.
    """
    if event.default_branch:
        return _of_push(clone, event, notice)
    return [_target_tip(clone, event)]


def _target_tip(clone: Clone, event: Event) -> str:
    """The base that an event names can lag behind the target branch, so origin is asked first."""
    tip = event.base
    if event.target_branch:
        try:
            tip = clone.fetch_branch(event.target_branch)
        except FetchError:
            if event.base_is_fork_point:
                tip = clone.branch_tip(event.target_branch)
    if clone.merge_base(tip, event.head) != event.head:
        return tip
    # The request is merged already, and against the tip it would seem to change nothing.
    clone.merge_base(event.base, event.head)
    return event.base


def _of_push(clone: Clone, event: Event, notice: Notice) -> list[str]:
    lost_tip = None
    if event.base:
        try:
            clone.merge_base(event.base, event.head)
        except FetchError as error:
            lost_tip = error  # a force push can leave the old tip out of reach
        else:
            return [event.base] if event.to_default_branch else _of_side_branch(clone, event, notice)
    default_tip = clone.branch_tip(event.default_branch)
    if clone.merge_base(default_tip, event.head) != event.head or not event.to_default_branch:
        return [default_tip]
    # Compared with itself, the default branch would always pass.
    if lost_tip:
        raise TheseusError(f"nothing to compare this push with: {lost_tip}")
    return []


def _of_side_branch(clone: Clone, event: Event, notice: Notice) -> list[str]:
    try:
        shared = clone.merge_base(clone.branch_tip(event.default_branch), event.head)
    except TheseusError as error:  # a branch such as gh-pages shares no history with it
        notice(f"Judged against the old tip alone, and not against {event.default_branch}: {error}.")
        return [event.base]
    return bases_of_push(clone.git, event.head, event.base, shared)
