"""The copies that stand in a snapshot, whichever change made them. They are judged as the gate would judge them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from theseus_guard.model import FunctionInFile, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.candidates import CandidateFiles, functions_in, windows_of
from theseus_guard.rules.copies.clones import Group
from theseus_guard.rules.copies.evidence import WHOLE, Pair, compare
from theseus_guard.rules.copies.idioms import SMALLEST_FUNCTION
from theseus_guard.rules.copies.nesting import outside_others
from theseus_guard.rules.copies.parallel import are_parallel
from theseus_guard.rules.copies.spans import Locator
from theseus_guard.rules.copies.surroundings import Surroundings, phrases_of
from theseus_guard.rules.copies.verdict import blocking_savings, judge
from theseus_guard.settings import Settings
from theseus_guard.shares import jaccard

_SHARED_PHRASES = 0.3  # functions with a smaller share of their phrases in common are not worth aligning whole
_PHRASES_OF_A_PART = 12  # nor are those with fewer than this worth searching for a large part
_ORDER_OF_KINDS = {"exact": 0, "renamed": 0, "similar": 1, "tiny": 2}


def all_groups(functions: Sequence[FunctionInFile], settings: Settings) -> list[Group]:
    """Lists the blocking kinds first, and within a kind the most repeated code first."""
    duplicates = clones.duplicate_groups(functions, settings)
    tiny = clones.tiny_groups(functions)
    known = {group.members for group in duplicates}
    looser = {group.members: group for group in [*_similar_groups(functions, settings), *tiny]}
    groups = clones.outermost(duplicates) + clones.outermost([looser[key] for key in looser if key not in known])

    def order(group: Group) -> tuple[int, int, FunctionInFile]:
        return _ORDER_OF_KINDS[group.kind], -sum(member.body.tokens for member in group.members[1:]), group.members[0]

    return sorted(groups, key=order)


def is_similar(one: FunctionInFile, other: FunctionInFile, settings: Settings) -> bool:
    """Tells whether the gate would call one function a `near-copy` of the other, or `similar` to it."""
    shorter, longer = sorted((one.body.tokens, other.body.tokens))
    if shorter < max(SMALLEST_FUNCTION, WHOLE * WHOLE * longer):
        return False
    if jaccard(phrases_of(one.body.codes), phrases_of(other.body.codes)) < _SHARED_PHRASES:
        return False
    pair = compare(one, other)
    return pair.evidence.is_whole and judge(pair, settings).rule in ("near-copy", "similar")


def _by_family(functions: Sequence[FunctionInFile]) -> list[list[FunctionInFile]]:
    families = defaultdict(list)
    for one in functions:
        families[one.family].append(one)
    return list(families.values())


def _similar_groups(functions: Sequence[FunctionInFile], settings: Settings) -> list[Group]:
    """Joins similar functions, and those similar to them in turn. One of each set of duplicates stands for all."""
    large = [one for one in functions if one.body.tokens >= SMALLEST_FUNCTION]
    duplicates = clones.links_by_key(large, lambda body: clones.twin_keys(body, settings))
    copies = {copy for _, copy in duplicates}
    links: list[tuple[FunctionInFile, FunctionInFile]] = []
    for distinct in _by_family([one for one in large if one not in copies]):
        links += _similar_pairs(distinct, Surroundings(distinct), settings)
    linked = {one for link in links for one in link}
    links += [(first, copy) for first, copy in duplicates if first in linked]
    return [Group("similar", members) for members in clones.joined(links)]


def _similar_pairs(
    functions: Sequence[FunctionInFile], surroundings: Surroundings, settings: Settings
) -> Iterator[tuple[FunctionInFile, FunctionInFile]]:
    compared = set()
    for one in functions:
        for twin in surroundings.nearest_by_phrases(one, range(len(one.body.codes)), at_least=2):
            if (twin, one) not in compared and is_similar(one, twin, settings):
                yield one, twin
            compared.add((one, twin))


def twins_elsewhere(
    functions: Sequence[FunctionInFile], snapshot: Snapshot, besides: Collection[str]
) -> list[FunctionInFile]:
    """Lists the functions, outside the files `besides`, that could be in one group with one of these."""
    files, settings = CandidateFiles(snapshot, besides), snapshot.settings
    found: list[FunctionInFile] = []
    for subjects in _by_family(functions):
        paths = set().union(*(_files_of_twins(files, one, settings) for one in subjects))
        others = [one for one in functions_in(snapshot, paths.difference(besides)) if not one.function.anonymous]
        shapes = {one.body.prints.loose for one in subjects}
        found += [other for other in others if other.body.prints.loose in shapes]
        found += [twin for _, twin in _similar_pairs(subjects, Surroundings(others, subjects), settings)]
    return list(dict.fromkeys(found))


def _files_of_twins(files: CandidateFiles, one: FunctionInFile, settings: Settings) -> set[str]:
    if one.body.tokens < SMALLEST_FUNCTION and not clones.is_tiny_rule(one.body):
        return set()
    paths = files.with_similar_code(one, [range(len(one.body.codes))])
    return paths.union(files.with_the_same_body(one)) if clones.floor_of(one.body, settings) else paths


def standing_fragments(snapshot: Snapshot) -> list[list[Place]]:
    """Lists the places of each stretch that would block if it were pasted for the first time today."""
    locator = Locator(snapshot)
    groups: dict[str, list[list[Place]]] = defaultdict(list)  # by each file in which they have a place
    found = []
    for pair in _blocking_pairs(snapshot):
        twin, place = locator.span(pair.twin, pair.there).place, locator.span(pair.new, pair.here).place
        around = (
            places for places in groups[twin.path] + groups[place.path] if _has(places, twin) or _has(places, place)
        )
        group = next(around, None)
        if group is None:
            group = []
            found.append(group)
        for one in (twin, place):
            if not _has(group, one):
                group.append(one)
                groups[one.path].append(group)
    return [sorted(places) for places in found if len(places) > 1]


def _has(places: Sequence[Place], place: Place) -> bool:
    return any(2 * one.shared_lines(place) > len(place.lines) for one in places)


def _blocking_pairs(snapshot: Snapshot) -> Iterator[Pair]:
    settings = snapshot.settings
    outermost = outside_others(functions_in(snapshot, snapshot.sources))
    for functions in _by_family([one for one in outermost if one.body.tokens >= blocking_savings(settings)]):
        surroundings = Surroundings(functions)
        for one in functions:
            windows = windows_of(range(len(one.body.codes)))
            for pair in surroundings.sharing_code(one, windows, _PHRASES_OF_A_PART):
                twin = pair.twin
                is_duplicate = one != twin and clones.are_duplicates(one.body, twin.body, settings)
                if is_duplicate or are_parallel(one.path, twin.path, settings):
                    continue
                if pair.evidence.savings >= blocking_savings(settings) and judge(pair, settings).level == "block":
                    yield pair
