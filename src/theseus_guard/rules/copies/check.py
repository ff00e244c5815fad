"""The rules of the check `duplicates`: code that is written again instead of reused. One copy is one finding."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from theseus_guard.messages import say
from theseus_guard.model import Finding, FunctionInFile, Place
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.words import nearest_first
from theseus_guard.rules import MAX_RELATED
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.findings import fragment_finding, function_finding, resemblance_finding, with_evidence
from theseus_guard.rules.copies.fragments import lies_mostly_in
from theseus_guard.rules.copies.pastes import pasted
from theseus_guard.rules.copies.resemblance import resemblances

_STRONGEST_FIRST = ("near-copy", "fragment", "similar", "unsure fragment", "same-job")
_MOST_OF_A_FILE = 0.5


def _outermost(found: Mapping[FunctionInFile, Finding], also_reported: Iterable[FunctionInFile] = ()) -> list[Finding]:
    is_inside = clones.enclosed_by([*found, *also_reported])
    return [finding for placed, finding in found.items() if not is_inside(placed)]


def _closest_first(new: FunctionInFile, twins: Sequence[FunctionInFile]) -> list[FunctionInFile]:
    """One with the same values before one without, and then the nearest."""
    twins = twins[: 4 * MAX_RELATED]
    ranks = {path: rank for rank, path in enumerate(nearest_first({twin.path for twin in twins}, new.path))}
    return sorted(twins, key=lambda twin: (twin.body.prints.exact != new.body.prints.exact, ranks[twin.path]))


def _duplicates(comparison: Comparison) -> list[Finding]:
    found: dict[FunctionInFile, Finding] = {}
    for group in comparison.groups:
        fresh = comparison.fresh_members(group)
        oldest_first = sorted(group.members, key=fresh.__contains__)
        blamed = fresh.intersection(clones.without_parallels(oldest_first, comparison.settings)[1:])
        if not blamed:
            continue
        old, mark = [member for member in oldest_first if member not in blamed], group.mark
        was = len(group.members) - len(fresh)
        counts = say("{} copies, {}", len(group.members), say("was {}", was) if was else say("all new"))
        for new in sorted(blamed):
            twins = _closest_first(new, old)
            found[new] = function_finding(
                "duplicate", new, say("repeats {} ({})", twins[0].function.name, counts), twins, mark
            )
    return _outermost(found, comparison.new_copies)


def _drift(comparison: Comparison) -> list[Finding]:
    settings, holders = comparison.settings, defaultdict(list)
    for placed in filter(comparison.is_untouched, comparison.known):
        for key in clones.twin_keys(placed.body, settings):
            holders[key].append(placed)
    found = {}
    for placed in filter(comparison.was.__contains__, comparison.touched):
        old, new = comparison.was[placed], placed.body
        twins = sorted({twin for key in clones.twin_keys(old, settings) for twin in holders[key]})
        if new.prints.renamed == old.prints.renamed:
            # Only a literal changed, which matters to the twins that had the same one.
            twins = [twin for twin in twins if twin.body.prints.exact == old.prints.exact]
        now_delegates = 2 * new.tokens < old.tokens
        is_parallel = any(clones.are_parallel(placed.path, twin.path, settings) for twin in twins)
        if twins and not (now_delegates or is_parallel or clones.is_idiom([placed._replace(body=old), *twins])):
            which = (
                say("its twin {} was", twins[0].function.name)
                if len(twins) == 1
                else say("its {} twins were", len(twins))
            )
            found[placed] = function_finding("drift", placed, say("was edited and {} not", which), twins)
    return _outermost(found)


def _strength(finding: Finding) -> tuple[int, int]:
    """Under one rule, the outer function comes first."""
    rule = finding.rule if finding.level == "block" else "unsure fragment"
    return _STRONGEST_FIRST.index(rule), finding.line - finding.end_line


def _one_for_each_copy(comparison: Comparison, findings: Iterable[Finding]) -> list[Finding]:
    """A copy that `duplicate` has judged, and perhaps let through, is not judged again."""
    judged: dict[str, list[Place]] = defaultdict(list)
    told: dict[str, list[Place]] = defaultdict(list)
    for placed in clones.outside_others(comparison.new_copies):
        judged[placed.path].append(placed.place)
    kept = []
    for finding in sorted(findings, key=_strength):
        span = finding.place
        overlapping = [place for place in told[span.path] if place.overlaps(span)]
        # A function that holds a paste is like the source of the paste, and that is no second finding.
        is_told = bool(overlapping) and finding.rule in ("similar", "same-job")
        is_told = is_told or lies_mostly_in(span, [*overlapping, *judged[span.path]])
        if not is_told and comparison.settings.level(finding.rule, finding.path) != "off":
            kept.append(finding)
            told[span.path].append(span)
    return kept


def _with_twin_files(findings: Sequence[Finding], head: Snapshot) -> Iterator[Finding]:
    @cache
    def lines_in_functions(path: str) -> int:
        outermost = clones.outside_others([*head.bodies([path]), *head.callbacks([path])])
        return sum(one.function.end_line - one.function.line + 1 for one in outermost)

    repeated: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        repeated[finding.path, finding.related[0].path] += finding.end_line - finding.line + 1
    for finding in findings:
        path, twin = finding.path, finding.related[0].path
        is_mirror = path != twin and repeated[path, twin] > _MOST_OF_A_FILE * max(map(lines_in_functions, (path, twin)))
        yield finding._replace(twin_file=twin) if is_mirror and finding.rule != "same-job" else finding


def check(change: Change) -> Iterator[Finding]:
    comparison = Comparison(change)
    lesser = [*map(resemblance_finding, resemblances(comparison)), *map(fragment_finding, pasted(comparison))]
    for finding in _with_twin_files([*_duplicates(comparison), *_one_for_each_copy(comparison, lesser)], change.head):
        yield with_evidence(finding, change.head)
    yield from _drift(comparison)
