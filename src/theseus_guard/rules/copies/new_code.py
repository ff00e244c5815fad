"""Sets the code that a change added beside the functions that it may repeat, and judges each pair."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from theseus_guard.model import FunctionInFile
from theseus_guard.repo import lineage
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, idioms, novelty
from theseus_guard.rules.copies.candidates import functions_in, windows_of
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.evidence import WHOLE, Pair, compare
from theseus_guard.rules.copies.exemptions import MOSTLY_NEW
from theseus_guard.rules.copies.nesting import enclosed_by
from theseus_guard.rules.copies.parallel import are_parallel
from theseus_guard.rules.copies.surroundings import Surroundings
from theseus_guard.rules.copies.verdict import Judged, could_be_told, judge
from theseus_guard.settings import Settings
from theseus_guard.source.packages import are_shipped_apart

Windows = Mapping[FunctionInFile, Sequence[range]]

_SHORTEST_ADDITION = 30  # tokens


def judged_pairs(comparison: Comparison) -> list[Judged]:
    """Lists every pair that does not pass. One copy may be in several."""
    written = {one for one in comparison.added if _is_written(comparison, one)}
    by_family: dict[str, dict[FunctionInFile, Sequence[range]]] = defaultdict(dict)
    for one, windows in _added_windows(comparison, written).items():
        by_family[one.family][one] = windows
    found: list[Judged] = []
    for of_family in by_family.values():
        surroundings = surroundings_of(comparison, of_family)
        for one, windows in of_family.items():
            pairs = surroundings.sharing_code(one, windows)
            if one in written:
                found += _of_a_new_function(comparison, surroundings, one, pairs)
            else:
                found += _of_lines(comparison, surroundings, pairs)
    return found


def _is_written(comparison: Comparison, one: FunctionInFile) -> bool:
    """Tells whether a function is new, and has new code worth judging. A helper that was cut out has none."""
    return comparison.is_new(one) and not idioms.is_trivial(one) and comparison.added_share(one) >= MOSTLY_NEW


def _added_windows(comparison: Comparison, written: set[FunctionInFile]) -> Windows:
    """Takes all of a new function, and the added stretches of any other. `duplicate` has judged the new copies."""
    is_in_a_copy, is_in_another = enclosed_by(comparison.new_copies), enclosed_by(comparison.added)
    windows = {}
    for one, added in comparison.added.items():
        if one in comparison.new_copies or is_in_a_copy(one):
            continue
        if one in written:
            windows[one] = windows_of(range(len(one.body.codes)))
        elif not is_in_another(one):
            stretches = [stretch for stretch in novelty.stretches(added) if len(stretch) >= _SHORTEST_ADDITION]
            if stretches:
                windows[one] = [window for stretch in stretches for window in windows_of(stretch)]
    return windows


def surroundings_of(comparison: Comparison, windows: Windows) -> Surroundings:
    """Reads the changed files, and those that could hold a twin of these functions, which are of one family."""
    paths: set[str] = set()
    for one in windows:
        paths |= comparison.files.with_similar_code(one, windows[one])
        if one in comparison.new:
            paths.update(comparison.files.with_the_same_name(one))
    family = next(iter(windows)).family
    functions = [one for one in comparison.functions if one.family == family]
    functions += functions_in(comparison.head, paths - comparison.change.paths)
    return Surroundings(sorted(functions, key=lambda one: (comparison.is_new(one), one.place)), windows)


def _of_a_new_function(
    comparison: Comparison, surroundings: Surroundings, one: FunctionInFile, pairs: list[Pair]
) -> Iterator[Judged]:
    aligned = {pair.twin for pair in pairs}
    # A namesake may share no phrase, as plain arithmetic has none.
    pairs = pairs + [compare(one, twin) for twin in surroundings.namesakes(one) if twin not in aligned]
    yield from _judged(comparison, surroundings, [pair for pair in pairs if pair.twin != one])
    yield from _of_lines(comparison, surroundings, [pair for pair in pairs if pair.twin == one])
    if comparison.change.wants_questions:
        aligned = {pair.twin for pair in pairs}
        whole = range(len(one.body.codes))
        distant = surroundings.nearest_by_words(one) + surroundings.nearest_by_phrases(one, whole, at_least=1)
        pairs = [compare(one, twin) for twin in dict.fromkeys(distant) if twin not in aligned]
        # Only a check with questions looks here, and it must find no more than any other check.
        for judged in _judged(comparison, surroundings, pairs):
            yield Judged(judged.pair, judged.verdict._replace(rule="same-job", level="ask"))


def _of_lines(comparison: Comparison, surroundings: Surroundings, pairs: list[Pair]) -> Iterator[Judged]:
    """Judges lines in an old function, or those that a new one holds twice. A few of them are not worth a question."""
    for judged in _judged(comparison, surroundings, pairs):
        evidence = judged.pair.evidence
        if judged.verdict.level != "ask":
            yield judged
        elif evidence.spells_out_the_twin or evidence.savings >= comparison.settings.min_tokens:
            yield judged._replace(is_on_lines=True)


def _judged(comparison: Comparison, surroundings: Surroundings, pairs: Sequence[Pair]) -> Iterator[Judged]:
    may_ask = comparison.change.wants_questions
    for pair in pairs:
        if _is_left_to_duplicate(pair, comparison.settings):
            continue
        if could_be_told(pair.evidence, may_ask):
            pair = _with_history(comparison, _newer_side_first(comparison, pair))
            pair = with_circumstances(pair, comparison.head, surroundings, comparison.is_new)
            verdict = judge(pair, comparison.settings)
            if verdict.level in ("block", "warn") or (verdict.level == "ask" and may_ask):
                yield Judged(pair, verdict)


def _is_left_to_duplicate(pair: Pair, settings: Settings) -> bool:
    """That rule follows named functions through their history, and may have good cause to let these two pass."""
    new, twin = pair.new, pair.twin
    if new == twin or new.function.anonymous or twin.function.anonymous:
        return False
    return clones.are_duplicates(new.body, twin.body, settings)


def _new_share(comparison: Comparison, one: FunctionInFile, stretch: range) -> float:
    """A few tokens recur by chance, so a short stretch of a new function is as new as that function."""
    if len(stretch) < _SHORTEST_ADDITION and comparison.is_new(one):
        return comparison.added_share(one)
    return comparison.added_share(one, stretch)


def _newer_side_first(comparison: Comparison, pair: Pair) -> Pair:
    """Where the change added both sides, the later in the order of paths and lines is the copy."""
    if _new_share(comparison, pair.twin, pair.there) < MOSTLY_NEW or pair.twin in comparison.new_copies:
        return pair
    is_added = _new_share(comparison, pair.new, pair.here) >= MOSTLY_NEW
    is_later = (pair.new.place, pair.here.start) >= (pair.twin.place, pair.there.start)
    return pair if is_added and is_later else pair.turned_round()


def with_circumstances(
    pair: Pair, snapshot: Snapshot, surroundings: Surroundings, is_new: Callable[[FunctionInFile], bool]
) -> Pair:
    """Adds what the repository shows of a pair. A new function is not counted as a sibling."""
    one, twin = pair.new, pair.twin
    evidence = pair.evidence._replace(
        siblings=sum(not is_new(sibling) for sibling in surroundings.siblings(pair)),
        rule_files=surroundings.files_with_the_rule(one) if pair.evidence.same_rule else 0,
        parallel=are_parallel(one.path, twin.path, snapshot.settings),
        shipped_apart=are_shipped_apart(snapshot, one.path, twin.path, one.family),
    )
    return pair._replace(evidence=evidence)


def _with_history(comparison: Comparison, pair: Pair) -> Pair:
    """Adds what the change shows of a pair."""
    new, twin = pair.new, pair.twin
    past, twins_past = comparison.origin(new), comparison.origin(twin)
    evidence = pair.evidence._replace(
        new_share=1.0 if _was_made_into_a_copy(comparison, pair) else _new_share(comparison, new, pair.here),
        were_twins=bool(past and twins_past and new != twin and lineage.were_twins(past.body, twins_past.body)),
    )
    return pair._replace(evidence=evidence)


def _was_made_into_a_copy(comparison: Comparison, pair: Pair) -> bool:
    """Tells whether a large edit has completed a copy of a resting function. A namesake is only catching up."""
    if not pair.evidence.is_complete or pair.evidence.same_name or not comparison.is_untouched(pair.twin):
        return False
    is_edited = pair.new in comparison.was and not comparison.is_new(pair.new)
    return is_edited and lineage.likeness(comparison.was[pair.new], pair.new.body) < WHOLE
