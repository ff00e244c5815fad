"""Chooses the commit that the head of an event is judged against."""

from theseus_action.clone import Clone, FetchError
from theseus_action.event import Event
from theseus_guard.model import TheseusError


def find_baseline(clone: Clone, event: Event, job_commit: str) -> str | None:
    """None for the first push of a repository. `job_commit` is GITHUB_SHA."""
    if event.default_branch:
        return _of_push(clone, event)
    # The payload's base can lag behind the branch. The test merge of a pull request names the real tip.
    parents = clone.parents(job_commit)
    is_test_merge = event.pull_request is not None and parents[1:] == [event.head]
    return clone.merge_base(parents[0] if is_test_merge else event.base, event.head)


def _of_push(clone: Clone, event: Event) -> str | None:
    lost_tip = None
    if event.base:
        try:
            return clone.merge_base(event.base, event.head)
        except FetchError as error:
            lost_tip = error  # a force push can leave the old tip out of reach
    baseline = clone.merge_base(clone.branch_tip(event.default_branch), event.head)
    if baseline != event.head or not event.to_default_branch:
        return baseline
    # Compared with itself, the default branch would always pass.
    if lost_tip:
        raise TheseusError(f"nothing to compare this push with: {lost_tip}")
    return None
