"""An edit that makes an old function the duplicate of another.

That is either a twin that catches up, or the last step of a copy made over several commits. Only history can tell.
"""

from collections.abc import Iterator

from theseus_guard.ledger.entries import LEDGER_FOLDER
from theseus_guard.messages import say
from theseus_guard.model import Finding, FunctionInFile, TheseusError
from theseus_guard.repo.change import Change, changes_up_to
from theseus_guard.rules.copies import clones, padding
from theseus_guard.rules.copies.candidates import windows_of
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.evidence import are_namesakes
from theseus_guard.rules.copies.exemptions import MOSTLY_NEW
from theseus_guard.rules.copies.findings import function_finding
from theseus_guard.rules.copies.new_code import surroundings_of
from theseus_guard.rules.copies.parallel import are_parallel

_RECENT_COMMITS, _MOST_FILES = 20, 50


def edited_into_duplicates(comparison: Comparison) -> Iterator[Finding]:
    for one, twins in [*_joined_a_group(comparison), *_left_only_padding(comparison)]:
        twin, settings = twins[0], comparison.settings
        was_a_copy = clones.are_duplicates(comparison.was[one], one.body, settings)
        if was_a_copy or are_parallel(one.path, twin.path, settings):
            continue
        try:
            is_made_in_steps = _is_made_in_steps(comparison, one, twin)
        except TheseusError as error:  # a shallow or partial clone may lack the old files
            told = say("may have become a copy of {}; only history can tell: {}", twin.function.qualified, str(error))
            yield function_finding("similar", one, told, twins)._replace(level="warn")
            continue
        if is_made_in_steps:
            told = say("has become a copy of {} over several commits", twin.function.qualified)
            yield function_finding("near-copy", one, told, twins)
        elif clones.are_duplicates(one.body, twin.body, settings) and not are_namesakes(one, twin):
            yield function_finding("similar", one, say("is now the same as {}", twin.function.qualified), twins)


def _is_edited(comparison: Comparison, one: FunctionInFile) -> bool:
    return one in comparison.was and one not in comparison.new and not comparison.is_untouched(one)


def _joined_a_group(comparison: Comparison) -> Iterator[tuple[FunctionInFile, list[FunctionInFile]]]:
    for group in comparison.groups:
        resting = list(filter(comparison.is_untouched, group.members))
        for one in group.members:
            if resting and _is_edited(comparison, one):
                yield one, resting


def _left_only_padding(comparison: Comparison) -> Iterator[tuple[FunctionInFile, list[FunctionInFile]]]:
    """Finds the functions that only lost tokens, and now differ from another in nothing but their padding."""
    for one in comparison.touched:
        if not _is_edited(comparison, one) or not clones.floor_of(one.body, comparison.settings):
            continue
        past, rest_of_past = comparison.was[one], iter(comparison.was[one].codes)
        only_lost_tokens = all(code in rest_of_past for code in one.body.codes)
        if not only_lost_tokens or padding.unpadded(one.body.codes).codes == one.body.codes:
            continue
        whole = range(len(one.body.codes))
        for twin in surroundings_of(comparison, {one: windows_of(whole)}).nearest_by_phrases(one, whole):
            is_copy = clones.are_duplicates_without_padding(one.body, twin.body, comparison.settings)
            if is_copy and not clones.are_duplicates_without_padding(past, twin.body, comparison.settings):
                yield one, [twin]


def _is_plain(change: Change) -> bool:
    """A sweep takes too long to read, and a commit with an acceptance may have had this copy ruled on."""
    return len(change.files) <= _MOST_FILES and not any(path.startswith(LEDGER_FOLDER) for path in change.paths)


def _is_made_in_steps(latest: Comparison, copy: FunctionInFile, twin: FunctionInFile) -> bool:
    """Tells whether the copy was written lately, the twin stood then as it does now, and they were never the same."""
    # A copy that has had its present body before is being put back, as by a revert.
    keys = {key for one in (copy, twin) for key in clones.twin_keys(one.body, latest.settings)}
    changes, step = changes_up_to(latest.base, _RECENT_COMMITS), latest
    while step.is_untouched(twin):
        earlier_copy, earlier_twin = step.origin(copy), step.origin(twin)
        if earlier_copy is None or earlier_twin is None:
            return copy in step.new and step.added_share(copy) >= MOSTLY_NEW
        if keys.intersection(clones.twin_keys(earlier_copy.body, step.settings)):
            return False
        copy, twin = earlier_copy, earlier_twin
        change = next((change for change in changes if change.paths & {copy.path, twin.path}), None)
        if change is None or not _is_plain(change):
            return False
        step = Comparison(change)
    return False
