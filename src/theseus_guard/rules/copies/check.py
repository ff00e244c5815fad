"""The check `duplicates`: code that is written again instead of reused."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from theseus_guard.model import Finding
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies.candidates import functions_in
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.data import copied_data
from theseus_guard.rules.copies.duplicates import drift, duplicates
from theseus_guard.rules.copies.findings import findings_on
from theseus_guard.rules.copies.nesting import outside_others
from theseus_guard.rules.copies.new_code import judged_pairs
from theseus_guard.rules.copies.steps import edited_into_duplicates

_MOST_OF_A_FILE = 0.5


def check(change: Change) -> Iterator[Finding]:
    comparison = Comparison(change)
    copies = duplicates(comparison)
    in_steps = list(edited_into_duplicates(comparison))
    # A copy that `duplicate` has judged, and perhaps let through, is not judged again.
    told = [one.place for one in outside_others(comparison.new_copies)]
    told += [finding.place for finding in in_steps if finding.rule == "near-copy"]
    aligned = findings_on(judged_pairs(comparison), change.head, told)
    copies += aligned + _apart_from(in_steps, aligned)
    yield from _with_twin_files(copies, change.head)
    yield from drift(comparison)
    if change.settings.is_on("copied-data"):
        yield from copied_data(comparison)


def _apart_from(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    told = [other.place for other in others if other.level != "ask"]
    return [finding for finding in findings if not any(map(finding.place.holds, told))]


def _with_twin_files(findings: Sequence[Finding], head: Snapshot) -> Iterator[Finding]:
    """Marks the findings that together make most of a file repeat most of another, so that they are said once."""

    @cache
    def lines_in_functions(path: str) -> int:
        return sum(len(one.place.lines) for one in outside_others(functions_in(head, [path])))

    repeated: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        if finding.level != "ask":
            repeated[finding.path, finding.related[0].path] += len(finding.place.lines)
    for finding in findings:
        path, twin = finding.path, finding.related[0].path
        is_most = repeated[path, twin] > _MOST_OF_A_FILE * max(lines_in_functions(path), lines_in_functions(twin))
        is_mirror = is_most and path != twin and finding.rule != "same-job"
        yield finding._replace(twin_file=twin) if is_mirror else finding
