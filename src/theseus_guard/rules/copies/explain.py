"""Says how the gate would judge one function, if a change had just added it beside another."""

from typing import NamedTuple

from theseus_guard.model import FunctionInFile, Place, TheseusError
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.candidates import CandidateFiles, functions_in, windows_of
from theseus_guard.rules.copies.evidence import Pair, compare
from theseus_guard.rules.copies.findings import strongest_first
from theseus_guard.rules.copies.new_code import with_circumstances
from theseus_guard.rules.copies.spans import Locator
from theseus_guard.rules.copies.surroundings import Surroundings
from theseus_guard.rules.copies.verdict import Judged, Verdict, judge


class Explanation(NamedTuple):
    pair: Pair
    verdict: Verdict
    duplicate: str  # the kind of duplicate that their hashes make them; empty for none
    stretches: tuple[Place, ...]  # where they agree, on each side; empty if they nowhere do


def function_at(snapshot: Snapshot, path: str, line: int) -> FunctionInFile:
    """Finds the innermost function that holds a line."""
    if path not in snapshot.files:
        raise TheseusError(f"{path}: no such file is staged or committed")
    if not snapshot.is_source(path):
        raise TheseusError(f"{path}: the gate does not read this file as source")
    around = [one for one in functions_in(snapshot, [path]) if line in one.place.lines]
    if not around:
        raise TheseusError(f"{path}:{line}: {snapshot.problem(path) or 'no function holds this line'}")
    return min(around, key=lambda one: (one.function.line != line, len(one.place.lines)))


def explain(snapshot: Snapshot, new: FunctionInFile, twin: FunctionInFile) -> Explanation:
    if new.family != twin.family:
        raise TheseusError(f"{new.path} and {twin.path} are in different families of languages, and are never compared")
    settings = snapshot.settings
    windows = windows_of(range(len(new.body.codes)))
    paths = CandidateFiles(snapshot, [new.path]).with_similar_code(new, windows) | {new.path, twin.path}
    surroundings = Surroundings(functions_in(snapshot, paths), [new])
    judged = []
    for window in (None, *windows):
        pair = with_circumstances(compare(new, twin, window), snapshot, surroundings, is_new=new.__eq__)
        judged.append(Judged(pair, judge(pair, settings)))
    pair, verdict, _ = min(judged, key=strongest_first)
    groups = clones.duplicate_groups([new, twin], settings) if new != twin else []
    if groups and not pair.evidence.parallel:
        verdict = verdict._replace(rule="duplicate", level="block", exemptions=())
    locator = Locator(snapshot)
    stretches = (locator.span(new, pair.here).place, locator.span(twin, pair.there).place) if pair.here else ()
    return Explanation(pair, verdict, groups[0].kind if groups else "", stretches)
