"""The one table of what lowers the level of a pair, however alike its two sides are."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from theseus_guard.rules.copies import idioms
from theseus_guard.rules.copies.evidence import Pair
from theseus_guard.rules.copies.terms import identifiers_of
from theseus_guard.settings import Settings

MOSTLY_NEW = 0.5  # with this share added, code counts as new
PATTERN_SIBLINGS = 2  # with the twin, three functions had the stretch before
LEAST_VARIETY = 0.25  # with less, a stretch is much like one row written four times
SLIGHT_SAVINGS = 2 * Settings().min_tokens  # a larger copy may block, and is worth telling wherever it stands


class Exemption(NamedTuple):
    name: str
    at_most: Literal["warn", "ask", "pass"]
    about: str
    applies: Callable[[Pair], bool]


def _is_rough(pair: Pair) -> bool:
    """Tells whether the two are only roughly alike, as opposed to one being the other with a few values changed."""
    return pair.evidence.other_holes > 0 or not pair.evidence.is_complete


def _is_slight(pair: Pair) -> bool:
    return _is_rough(pair) and pair.evidence.savings < SLIGHT_SAVINGS


def _is_old(pair: Pair) -> bool:
    return pair.evidence.new_share < MOSTLY_NEW


def _is_house_pattern(pair: Pair) -> bool:
    return pair.evidence.siblings >= PATTERN_SIBLINGS and _is_rough(pair)


def _lies_in_its_literals(pair: Pair) -> bool:
    """Tells whether values differ where a function is about its queries, addresses or rows."""
    new, twin, evidence = pair.new, pair.twin, pair.evidence
    if new.body.values != twin.body.values:
        return evidence.is_whole or evidence.other_values > 0
    return evidence.is_whole and idioms.are_lists([new, twin])


def _is_a_list(pair: Pair) -> bool:
    return pair.evidence.variety < LEAST_VARIETY and pair.evidence.other_values > 0


def _are_one_liners(pair: Pair) -> bool:
    is_plain = not pair.evidence.logic and pair.evidence.savings < SLIGHT_SAVINGS
    return is_plain and pair.new.body.statements == pair.twin.body.statements == 1


def _has_no_logic_to_share(pair: Pair) -> bool:
    return idioms.only_forwards(pair.new) or idioms.keeps_its_own_state(pair.new)


def _is_a_call(pair: Pair) -> bool:
    stretch = pair.new.body.codes[pair.here.start : pair.here.stop]
    return not pair.evidence.is_whole and idioms.only_passes_names(stretch)


def _is_required(pair: Pair) -> bool:
    both = [pair.new, pair.twin]
    return pair.new != pair.twin and (idioms.are_overloads(both) or idioms.are_small_overrides(both))


def _is_a_variant(pair: Pair) -> bool:
    paths = pair.new.path, pair.twin.path
    return idioms.are_platform_twins(*paths) or idioms.are_translations(*paths)


def _is_a_mock(pair: Pair) -> bool:
    return _is_slight(pair) and idioms.is_a_mock(pair.new) != idioms.is_a_mock(pair.twin)


def _is_out_of_reach(pair: Pair) -> bool:
    return _is_slight(pair) and pair.evidence.shipped_apart


def _one_calls_the_other(pair: Pair) -> bool:
    new, twin = pair.new, pair.twin
    if pair.evidence.same_name or new == twin or not _is_slight(pair):
        return False
    return twin.function.name in identifiers_of(new.body) or new.function.name in identifiers_of(twin.body)


EXEMPTIONS = (
    Exemption("parallel", "pass", "the settings name them as parallel by design", lambda pair: pair.evidence.parallel),
    Exemption("old-twins", "pass", "the two were alike before the change", lambda pair: pair.evidence.were_twins),
    Exemption("old-code", "pass", "most of the stretch was moved, or was there already", _is_old),
    Exemption("house-pattern", "warn", "one more function on a scaffold that its siblings share", _is_house_pattern),
    Exemption("literals", "warn", "the meaning lies in queries, addresses or rows that differ", _lies_in_its_literals),
    Exemption("list", "ask", "one row again and again, with other values", _is_a_list),
    Exemption("one-liner", "ask", "each is one statement, with no condition or arithmetic", _are_one_liners),
    Exemption("plumbing", "pass", "it only hands its parameters on, or sets its file's state", _has_no_logic_to_share),
    Exemption("call", "pass", "the stretch is one call that only passes names", _is_a_call),
    Exemption("trivial", "pass", "it is one short statement", lambda pair: idioms.is_trivial(pair.new)),
    Exemption("required", "pass", "an overload, or a small method that an interface asks for", _is_required),
    Exemption("variant", "pass", "the same code for another platform or language", _is_a_variant),
    Exemption("mock", "pass", "a slight likeness to a mock", _is_a_mock),
    Exemption("caller", "pass", "a slight likeness, and one calls the other", _one_calls_the_other),
    Exemption("out-of-reach", "pass", "a slight likeness in a package that is shipped apart", _is_out_of_reach),
)
