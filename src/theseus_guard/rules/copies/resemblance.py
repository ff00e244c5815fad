"""What each new function of a change resembles, short of a duplicate."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple, get_args

from theseus_guard.model import FunctionInFile
from theseus_guard.repo import lineage
from theseus_guard.repo.lineage import likeness
from theseus_guard.rules.copies import candidates, clones, idioms, near
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.near import Neighbours, Pair
from theseus_guard.rules.copies.same_job import LEAST_VOCABULARY, is_same_job
from theseus_guard.rules.copies.steps import is_made_in_steps
from theseus_guard.rules.copies.terms import identifiers_of
from theseus_guard.settings import Settings
from theseus_guard.source.packages import are_shipped_apart
from theseus_guard.source.syntax.fingerprint import copy_keys

Kind = Literal["padded", "near-copy", "in-steps", "similar", "converged", "tiny", "same-job"]  # strongest first

_LEAST_TOKENS = 8
_ONE_SHAPE = 0.9
_ADDED = 0.5  # the share of a new function that must be new code, and not moved there
_REWRITTEN = 0.75  # an edited function that is less like its past than this may have become a copy


class Resemblance(NamedTuple):
    kind: Kind
    pair: Pair  # with the closest
    others: list[FunctionInFile]  # the closest first


def _kind_of(pair: Pair, settings: Settings) -> Kind | None:
    both = [pair.new, pair.old]
    if (
        clones.is_idiom(both)
        or (idioms.are_lists(both) and pair.likeness >= _ONE_SHAPE)
        or idioms.are_platform_twins(pair.new.path, pair.old.path)
        or idioms.are_translations(pair.new.path, pair.old.path)
    ):
        return None
    if near.is_padded_copy(pair, settings):
        return "padded"
    if near.is_near_copy(pair, settings):
        return "near-copy"
    if near.is_similar(pair):
        return "similar"
    return "same-job" if is_same_job(pair) else None


def _is_out_of_reach(comparison: Comparison, pair: Pair, kind: Kind) -> bool:
    """Nobody ties two packages together for a function that is only roughly the same."""
    is_rough = kind in ("similar", "same-job") and pair.new.body.prints.renamed != pair.old.body.prints.renamed
    family = comparison.head.family(pair.new.path)
    return is_rough and are_shipped_apart(comparison.head, pair.new.path, pair.old.path, family)


def _is_to_blame(comparison: Comparison, pair: Pair) -> bool:
    new, old = pair.new, pair.old
    if clones.are_parallel(new.path, old.path, comparison.settings):
        return False
    if old in comparison.new and old not in comparison.new_copies and new.place < old.place:
        return False  # of two new ones, the later is the copy
    past, twins_past = comparison.past(new), comparison.past(old)
    return past is None or twins_past is None or not lineage.were_twins(past, twins_past)


def _strongest(comparison: Comparison, pairs: Sequence[Pair]) -> Resemblance | None:
    blamed = [pair for pair in pairs if _is_to_blame(comparison, pair)]
    kinds = [_kind_of(pair, comparison.settings) for pair in blamed]
    for kind in get_args(Kind):
        of_kind = (pair for pair, its_kind in zip(blamed, kinds, strict=True) if its_kind == kind)
        if found := [pair for pair in of_kind if not _is_out_of_reach(comparison, pair, kind)]:
            found.sort(key=attrgetter("subject" if kind == "same-job" else "likeness"), reverse=True)
            return Resemblance(kind, found[0], [pair.old for pair in found])
    return None


def _may_have_grown_into_a_copy(comparison: Comparison, placed: FunctionInFile) -> bool:
    """A copy can be made in several commits."""
    if placed in comparison.new or placed not in comparison.was:
        return False
    is_rewritten = likeness(comparison.was[placed], placed.body) < _REWRITTEN
    return is_rewritten and clones.floor_of(placed.body, comparison.settings) == "renamed"


def _only_lost_tokens(comparison: Comparison, placed: FunctionInFile) -> bool:
    """An edit has only taken code out of it."""
    if placed in comparison.new or placed not in comparison.was:
        return False
    rest_of_past = iter(comparison.was[placed].codes)
    is_trimmed = all(code in rest_of_past for code in placed.body.codes)
    return is_trimmed and bool(clones.floor_of(placed.body, comparison.settings))


def _is_a_tiny_rule(placed: FunctionInFile) -> bool:
    """One that has no callee or member, such as a choice between two strings, is no rule."""
    return clones.is_tiny_rule(placed.body) and bool(identifiers_of(placed)) and not idioms.keeps_its_own_state(placed)


def _tiny_rules(
    comparison: Comparison, new: Iterable[FunctionInFile], paths: set[str]
) -> dict[FunctionInFile, Resemblance]:
    head, rules = comparison.head, set(filter(_is_a_tiny_rule, new))
    paths = paths.union(*(candidates.of_tiny_rules(head, placed) for placed in rules))
    holders = head.holding_among({key for placed in rules for key in copy_keys(placed.body)}, paths)
    found = {}
    for _, members in clones.tiny_groups(list(head.bodies(holders))):
        for member in () if clones.is_idiom(members) else rules.intersection(members):
            others = [one for one in members if one != member]
            if not any(clones.are_parallel(one.path, member.path, comparison.settings) for one in others):
                found[member] = Resemblance("tiny", Pair(member, others[0], 1.0, 0.0, 0.0), others)
    return found


def _is_unexplained(comparison: Comparison, placed: FunctionInFile) -> bool:
    """New code in a new function, which `duplicate` has not judged."""
    is_new = placed in comparison.new and placed not in comparison.new_copies
    return is_new and placed.body.tokens >= _LEAST_TOKENS and comparison.added_share(placed) >= _ADDED


def _grown_copy(comparison: Comparison, pairs: Sequence[Pair]) -> Resemblance | None:
    """A namesake is catching up with its twin, however far it had drifted."""
    found = _strongest(comparison, [pair for pair in pairs if not pair.have_one_name])
    return found if found and found.kind in ("padded", "near-copy") else None


def _uncovered_copy(comparison: Comparison, pairs: Sequence[Pair]) -> Resemblance | None:
    """This edit has made a near copy of a function that was written lately."""

    def is_a_copy(pair: Pair) -> bool:
        return _kind_of(pair, comparison.settings) in ("padded", "near-copy")

    for pair in filter(is_a_copy, pairs):
        past, twin = pair.new._replace(body=comparison.was[pair.new]), pair.old
        bodies = past.body, twin.body
        before = Pair(past, twin, likeness(*bodies), clones.shared_vocabulary(*bodies), pair.subject)
        is_excused = is_a_copy(before) or clones.are_parallel(past.path, twin.path, comparison.settings)
        if not is_excused and is_made_in_steps(comparison, pair.new, twin):
            return Resemblance("in-steps", pair, [twin])
    return None


def _in_one_family(comparison: Comparison, functions: Sequence[FunctionInFile]) -> Iterator[Resemblance | None]:
    head = comparison.head
    paths = {path for placed in functions for path in (placed.path, *candidates.of_near_twins(head, placed))}
    among = head.bodies(comparison.sources_among(paths))
    neighbours = Neighbours(functions, among, candidates.words_in(head, functions[0].path))
    tiny = _tiny_rules(comparison, comparison.new.intersection(functions), paths)
    for placed in functions:
        pairs = neighbours.of(placed, vocabulary=LEAST_VOCABULARY)
        if placed in comparison.new:
            yield tiny.get(placed) or _strongest(comparison, pairs)
        else:
            grown = _may_have_grown_into_a_copy(comparison, placed) and _grown_copy(comparison, pairs)
            yield grown or _uncovered_copy(comparison, pairs)


def _converged(comparison: Comparison) -> Iterator[Resemblance]:
    """An edit has made a function the duplicate of another. That is a twin catching up, or a copy made in steps."""
    edited = set(comparison.touched) - comparison.new
    for _, members in comparison.groups:
        resting = [one for one in members if comparison.is_untouched(one)]
        for one in edited.intersection(members).intersection(comparison.was) if resting else ():
            keys = set(clones.twin_keys(comparison.was[one], comparison.settings))
            was_a_member = not keys.isdisjoint(clones.twin_keys(one.body, comparison.settings))
            pair = Pair(one, resting[0], 1.0, 1.0, 1.0)
            if was_a_member or clones.are_parallel(one.path, pair.old.path, comparison.settings):
                continue
            if is_made_in_steps(comparison, one, pair.old):
                yield Resemblance("in-steps", pair, resting)
            elif not pair.have_one_name:
                yield Resemblance("converged", pair, resting)


def resemblances(comparison: Comparison) -> Iterator[Resemblance]:
    subjects = (
        placed
        for placed in comparison.touched
        if _is_unexplained(comparison, placed)
        or _may_have_grown_into_a_copy(comparison, placed)
        or _only_lost_tokens(comparison, placed)
    )
    for functions in comparison.by_family(subjects):
        yield from filter(None, _in_one_family(comparison, functions))
    yield from _converged(comparison)
