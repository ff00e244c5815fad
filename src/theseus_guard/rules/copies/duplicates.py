"""The rules `duplicate` and `drift`, which follow the groups of `clones` through a change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from theseus_guard.messages import say
from theseus_guard.model import Body, Finding, FunctionInFile
from theseus_guard.repo import lineage
from theseus_guard.repo.words import nearest_first
from theseus_guard.rules import MAX_RELATED
from theseus_guard.rules.copies import clones, idioms
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.findings import function_finding
from theseus_guard.rules.copies.nesting import enclosed_by
from theseus_guard.rules.copies.parallel import are_parallel, without_parallels
from theseus_guard.settings import Settings
from theseus_guard.shares import covered, jaccard
from theseus_guard.source.syntax.fingerprint import shingles_of

_STUB_TOKENS = 15
_NAMESAKE_WORDS = 0.3  # the share of its vocabulary that a namesake had, if it is only catching up
_CUT_OUT = 0.5  # the share of a helper that its caller lost, if it was cut out of there


def duplicates(comparison: Comparison) -> list[Finding]:
    """Blames each member that makes a group be born or grow. The oldest member is never to blame."""
    found: dict[FunctionInFile, Finding] = {}
    for group in comparison.groups:
        fresh = fresh_members(comparison, group)
        oldest_first = sorted(group.members, key=fresh.__contains__)
        blamed = fresh.intersection(without_parallels(oldest_first, comparison.settings)[1:])
        if not blamed:
            continue
        originals, mark = [member for member in oldest_first if member not in blamed], group.mark
        was = len(group.members) - len(fresh)
        counts = say("{} copies, {}", len(group.members), say("was {}", was) if was else say("all new"))
        for new in sorted(blamed):
            twins = _closest_first(new, originals)
            told = say("repeats {} ({})", twins[0].function.qualified, counts)
            found[new] = function_finding("duplicate", new, told, twins, mark)
    return _outermost(found, comparison.new_copies)


def fresh_members(comparison: Comparison, group: clones.Group) -> set[FunctionInFile]:
    """Gives the members that were no copies before. A twin that was rewritten with the others, or after them, was."""
    new = comparison.new.intersection(group.members)
    pasts = {one: comparison.was[one] for one in new if one in comparison.was and not _is_stub(comparison.was[one])}
    old_names = {member.function.name for member in group.members if member not in new}
    old_twins = set()
    for member, past in pasts.items():
        words_kept = jaccard(past.vocabulary.split("\n"), member.body.vocabulary.split("\n"))
        catches_up = member.function.name in old_names and words_kept >= _NAMESAKE_WORDS
        if catches_up or any(lineage.is_edit(other, past) for twin, other in pasts.items() if twin != member):
            old_twins.add(member)
    return new - old_twins - _cut_out(comparison, new)


def _is_stub(body: Body) -> bool:
    return body.statements < 2 and body.tokens < _STUB_TOKENS


def _cut_out(comparison: Comparison, members: Collection[FunctionInFile]) -> set[FunctionInFile]:
    """Gives the helpers that were cut out of an edited function, one from each. Their code was there already."""
    by_name = defaultdict(list)
    for member in sorted(members):
        by_name[member.function.name].append(member)
    callers = {caller for name in by_name for caller in comparison.edited_callers.get(name, ())}
    found: set[FunctionInFile] = set()
    for caller in sorted(callers):
        lost = set(shingles_of(comparison.was[caller])).difference(shingles_of(caller.body))
        callees = (member for name in clones.identifiers(caller.body) for member in by_name.get(name, ()))
        for callee in callees:
            if callee not in found and covered(set(shingles_of(callee.body)), lost) >= _CUT_OUT:
                found.add(callee)
                break
    return found


def _closest_first(new: FunctionInFile, twins: Sequence[FunctionInFile]) -> list[FunctionInFile]:
    """Puts a twin with the same values before one without, and then the nearest in the tree of folders."""
    twins = twins[: 4 * MAX_RELATED]
    ranks = {path: rank for rank, path in enumerate(nearest_first({twin.path for twin in twins}, new.path))}
    return sorted(twins, key=lambda twin: (twin.body.prints.exact != new.body.prints.exact, ranks[twin.path]))


def _outermost(found: Mapping[FunctionInFile, Finding], copies: Iterable[FunctionInFile] = ()) -> list[Finding]:
    """Leaves out the findings on functions inside others that have one, or inside `copies`."""
    is_inside = enclosed_by([*found, *copies])
    return [finding for one, finding in found.items() if not is_inside(one)]


def drift(comparison: Comparison) -> list[Finding]:
    """Warns of each edited function whose duplicates were left as they were."""
    untouched = defaultdict(list)
    for one in filter(comparison.is_untouched, comparison.known):
        for key in clones.twin_keys(one.body, comparison.settings):
            untouched[key].append(one)
    found = {}
    for edited in filter(comparison.was.__contains__, comparison.touched):
        old = comparison.was[edited]
        twins = sorted({twin for key in clones.twin_keys(old, comparison.settings) for twin in untouched[key]})
        twins = _left_behind(edited, old, twins, comparison.settings)
        if len(twins) == 1:
            told = say("was edited and its twin {} was not", twins[0].function.qualified)
            found[edited] = function_finding("drift", edited, told, twins)
        elif twins:
            told = say("was edited and its {} twins were not", len(twins))
            found[edited] = function_finding("drift", edited, told, twins)
    return _outermost(found)


def _left_behind(
    edited: FunctionInFile, old: Body, twins: list[FunctionInFile], settings: Settings
) -> list[FunctionInFile]:
    """Keeps the former twins that should have had the edit too."""
    if 2 * edited.body.tokens < old.tokens:
        return []  # it has lost half its body, so it now calls its twin, or a helper
    if edited.body.prints.renamed == old.prints.renamed:
        # Only a literal changed, which matters to the twins that had the same one.
        twins = [twin for twin in twins if twin.body.prints.exact == old.prints.exact]
    if any(are_parallel(edited.path, twin.path, settings) for twin in twins):
        return []
    return [] if idioms.cannot_be_merged([edited._replace(body=old), *twins]) else twins
