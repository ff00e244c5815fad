"""Verbatim share: was this rebuilt or edited? It describes a change and never gates one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

from theseus_guard.model import Line, Place
from theseus_guard.repo.change import Change
from theseus_guard.report.copied_lines import copies_in, counted_lines
from theseus_guard.report.runs import Copy, LinesByFile, shared_runs
from theseus_guard.shares import percent

METHOD = (
    "Of the non-trivial lines in the changed source files at head, the share found word for word in those files at "
    "base. Lines are trimmed; comments, docstrings, imports and lines without a letter or digit are left out. "
    "Each old line can match once."
)
REBUILD_LIMIT = 60
_FEW_LINES, _NOTABLE_LINES, _LARGE_LINES = 3, 30, 200
_LOPSIDED = 3  # times as many lines one way as the other


class Row(NamedTuple):
    name: str
    new_lines: int
    matched: int
    added: int
    moved: int  # added lines that the change removed somewhere else

    @property
    def share(self) -> float | None:
        return percent(self.matched, self.new_lines)


class Verbatim(NamedTuple):
    total: Row
    old_lines: int
    regions: list[Row]
    files: list[Row]
    loosely_matched: int  # ignoring quotes, spacing and a trailing `;` or `,`
    longest_run: int
    run_start: Place | None
    restyled: int  # unmatched lines in functions that changed only in layout and local names
    copied: int  # unmatched lines that repeat a file outside the change
    copies: Sequence[Copy] = ()  # where those are, and where they come from

    @property
    def surviving_share(self) -> float | None:
        return percent(self.total.matched, self.old_lines)

    @property
    def removed(self) -> int:
        """Counts the lines that the diff takes away, moved ones included."""
        return max(0, self.old_lines - (self.total.new_lines - self.total.added))

    @property
    def character(self) -> str:
        """Names the kind of change in one word. The share cannot, as it is high in any edit of a large file."""
        share, surviving, total = self.total.share, self.surviving_share, self.total
        if share is None or surviving is None:
            return "new" if total.new_lines else "removed" if self.old_lines else "none"
        added, removed = total.added - total.moved, self.removed - total.moved
        unmatched, reformatted = total.new_lines - total.matched, self.loosely_matched - total.matched
        characters = {
            "untouched": not total.added and not self.removed,
            "removed": not total.added,
            "shrunk": removed >= _NOTABLE_LINES and removed > _LOPSIDED * total.added,
            "moved": total.moved >= 10 and total.moved > added,
            "restyled": 2 * max(self.restyled, reformatted) > unmatched > 0,
            "rebuilt": max(share, surviving) <= REBUILD_LIMIT and max(self.old_lines, total.new_lines) > _FEW_LINES,
            "extended": added > _LOPSIDED * self.removed and (added >= _NOTABLE_LINES or share < 80),
            "reworked": total.added + self.removed >= _LARGE_LINES,
        }
        return next((character for character, holds in characters.items() if holds), "edited")


def _consume(pool: Counter[str], lines: Iterable[str]) -> list[bool]:
    found = []
    for line in lines:
        is_left = pool[line] > 0
        if is_left:
            pool[line] -= 1
        found.append(is_left)
    return found


def _loosened(line: str) -> str:
    return re.sub(r"['`]", '"', "".join(line.split())).rstrip(";,")


def _summed(name: str, rows: Sequence[Row]) -> Row:
    return Row(
        name,
        new_lines=sum(row.new_lines for row in rows),
        matched=sum(row.matched for row in rows),
        added=sum(row.added for row in rows),
        moved=sum(row.moved for row in rows),
    )


def _longest_run(old: LinesByFile, new: LinesByFile, unmatched: Set[tuple[str, int]]) -> tuple[int, Place | None]:
    """Gives the most lines that follow each other on both sides, and where they start."""
    matched = {(path, number) for path, lines in new.items() for number, _ in lines} - unmatched
    for shortest in (3, 2, 1):  # single lines recur everywhere, which makes a search from them slow
        if runs := shared_runs(new, matched, old, shortest):
            longest = max(runs, key=lambda run: run.lines)
            return longest.lines, Place(longest.place.path, longest.place.line)
    return 0, None


def _restyled(change: Change, unmatched: Collection[tuple[str, int]]) -> int:
    """Counts the unmatched lines of functions that changed only in layout and local names."""
    old_bodies = {one.body.prints.exact for one in change.base.bodies(change.old_sources)}
    lines: set[tuple[str, int]] = set()
    for one in change.head.bodies(change.new_sources):
        if one.body.prints.exact in old_bodies and one.body.statements > 1:
            lines.update((one.path, line) for line in one.place.lines)
    return len(lines.intersection(unmatched))


def _texts(lines: Iterable[Line]) -> list[str]:
    return [text for _, text in lines]


def _file_rows(
    old_texts: Sequence[str],
    new: LinesByFile,
    matched: Mapping[str, Sequence[bool]],
    added: Mapping[str, Collection[int]],
) -> Iterator[Row]:
    """An added line has moved if the change removed the same line somewhere."""
    removed = Counter(old_texts)
    for path, lines in new.items():
        removed.subtract(text for number, text in lines if number not in added[path])
    for path, lines in new.items():
        moved = _consume(removed, [text for number, text in lines if number in added[path]])
        yield Row(path, len(lines), sum(matched[path]), added=len(moved), moved=sum(moved))


def measure_verbatim(
    change: Change, area_of: Callable[[str], str], added: Mapping[str, Collection[int]], reformatted: Collection[str]
) -> Verbatim:
    """`added` holds the line numbers that the diff adds to each file. No line of a `reformatted` file is a copy."""
    old = {path: counted_lines(change.base, path) for path in change.old_sources}
    new = {path: counted_lines(change.head, path) for path in change.new_sources}
    old_texts, new_texts = _texts(chain.from_iterable(old.values())), _texts(chain.from_iterable(new.values()))
    pool, matched, unmatched = Counter(old_texts), {}, set[tuple[str, int]]()
    for path, lines in new.items():
        matched[path] = _consume(pool, _texts(lines))
        unmatched.update((path, line[0]) for line, found in zip(lines, matched[path], strict=True) if not found)
    files = list(_file_rows(old_texts, new, matched, added))
    by_region = defaultdict(list)
    for row in files:
        by_region[area_of(row.name)].append(row)
    longest_run, run_start = _longest_run(old, new, unmatched)
    copied, copies = copies_in(change, new, {line for line in unmatched if line[0] not in reformatted})
    return Verbatim(
        total=_summed("", files),
        old_lines=len(old_texts),
        regions=[_summed(name, by_region[name]) for name in sorted(by_region)],
        files=files,
        loosely_matched=sum(_consume(Counter(map(_loosened, old_texts)), map(_loosened, new_texts))),
        longest_run=longest_run,
        run_start=run_start,
        restyled=_restyled(change, unmatched),
        copied=copied,
        copies=copies,
    )
