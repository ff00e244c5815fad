"""Chooses the commits that the head of an event is judged against."""

from theseus_action.clone import Clone, FetchError
from theseus_action.event import Event
from theseus_action.log import notice
from theseus_guard.model import TheseusError


def find_baselines(clone: Clone, event: Event, job_commit: str) -> list[str | None]:
    """A finding must be new against each. Only None for the first push of a repository. `job_commit` is GITHUB_SHA."""
    if event.default_branch:
        return _of_push(clone, event)
    # The payload's base can lag behind the branch. The test merge of a pull request names the real tip.
    parents = clone.parents(job_commit)
    is_test_merge = event.pull_request is not None and parents[1:] == [event.head]
    return [clone.merge_base(parents[0] if is_test_merge else event.base, event.head)]


def _of_push(clone: Clone, event: Event) -> list[str | None]:
    lost_tip = None
    if event.base:
        try:
            old_tip = clone.merge_base(event.base, event.head)
        except FetchError as error:
            lost_tip = error  # a force push can leave the old tip out of reach
        else:
            return [old_tip] if event.to_default_branch else [old_tip, *_merged_in(clone, event, old_tip)]
    baseline = clone.merge_base(clone.branch_tip(event.default_branch), event.head)
    if baseline != event.head or not event.to_default_branch:
        return [baseline]
    # Compared with itself, the default branch would always pass.
    if lost_tip:
        raise TheseusError(f"nothing to compare this push with: {lost_tip}")
    return [None]


def _merged_in(clone: Clone, event: Event, old_tip: str) -> list[str]:
    """The commit of the default branch that this push brings to a side branch, if it brings one."""
    try:
        shared = clone.merge_base(clone.branch_tip(event.default_branch), event.head)
    except TheseusError as error:  # a branch such as gh-pages shares no history with it
        notice(f"Judged against the old tip alone, and not against {event.default_branch}: {error}.")
        return []
    return [shared] if clone.git.ask("merge-base", "--is-ancestor", shared, old_tip) is None else []
