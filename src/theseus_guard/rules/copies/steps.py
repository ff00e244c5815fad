"""Tells a copy that was made over several commits from a twin that catches up. Within one change they look the same."""

from theseus_guard.ledger.entries import LEDGER_FOLDER
from theseus_guard.model import FunctionInFile, TheseusError
from theseus_guard.repo.change import Change, changes_up_to
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.comparison import Comparison

_RECENT_COMMITS, _MOST_FILES = 20, 50
_WRITTEN = 0.5  # the share of a new function that is new code; a helper that was cut out has less


def is_made_in_steps(comparison: Comparison, copy: FunctionInFile, twin: FunctionInFile) -> bool:
    """The copy was written lately, the twin stood then as it does now, and the two have never been the same."""
    try:
        return _traces_to_a_new_function(comparison, copy, twin)
    except TheseusError:
        return False  # a partial clone may lack the old files, and without them nothing is sure


def _is_plain(change: Change) -> bool:
    """A sweep takes too long to read, and a commit with an acceptance may have had this copy ruled on."""
    return len(change.files) <= _MOST_FILES and not any(path.startswith(LEDGER_FOLDER) for path in change.paths)


def _traces_to_a_new_function(latest: Comparison, copy: FunctionInFile, twin: FunctionInFile) -> bool:
    # A copy that has had its present body before is being put back, as by a revert.
    keys = {key for placed in (copy, twin) for key in clones.twin_keys(placed.body, latest.settings)}
    changes, step = changes_up_to(latest.base, _RECENT_COMMITS), latest
    while step.is_untouched(twin):
        earlier_copy, earlier_twin = step.origin(copy), step.origin(twin)
        if earlier_copy is None or earlier_twin is None:
            return copy in step.new and step.added_share(copy) >= _WRITTEN
        if keys.intersection(clones.twin_keys(earlier_copy.body, step.settings)):
            return False
        copy, twin = earlier_copy, earlier_twin
        change = next((change for change in changes if change.paths & {copy.path, twin.path}), None)
        if change is None or not _is_plain(change):
            return False
        step = Comparison(change)
    return False
