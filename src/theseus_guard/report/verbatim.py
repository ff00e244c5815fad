"""Verbatim share: was this rebuilt or edited? It describes a change and never gates one."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from theseus_guard.model import Place
from theseus_guard.repo.change import Change
from theseus_guard.report.copied_lines import Copy, copies_in, counted_lines
from theseus_guard.report.runs import Runs
from theseus_guard.shares import percent

Lines = Mapping[str, Sequence[tuple[int, str]]]  # the counted lines of each file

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
        """Counted lines that the diff takes away, moved ones included."""
        return max(0, self.old_lines - (self.total.new_lines - self.total.added))

    @property
    def character(self) -> str:
        """One word for the reviewer. The share alone cannot tell: it is high in any change to a large file."""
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


def _summed(name: str, rows: Iterable[Row]) -> Row:
    return Row(name, *map(sum, zip((0, 0, 0, 0), *(row[1:] for row in rows), strict=True)))


def _longest_run(old: Lines, new: Lines, matched: Mapping[str, Sequence[bool]]) -> tuple[int, Place | None]:
    runs = Runs(line for number, lines in enumerate(old.values()) for line in (*(text for _, text in lines), number))
    best: tuple[int, Place | None] = (0, None)
    for path, lines in new.items():
        texts = (text if found else None for (_, text), found in zip(lines, matched[path], strict=True))
        for index, length in enumerate(runs.lengths(texts)):
            if length > best[0]:
                best = length, Place(path, lines[index - length + 1][0])
    return best


def _restyled(change: Change, unmatched: Collection[tuple[str, int]]) -> int:
    old_bodies = {placed.body.prints.exact for placed in change.base.bodies(change.old_sources)}
    same = [
        placed
        for placed in change.head.bodies(change.new_sources)
        if placed.body.prints.exact in old_bodies and placed.body.statements > 1
    ]
    lines = {
        (placed.path, line) for placed in same for line in range(placed.function.line, placed.function.end_line + 1)
    }
    return len(lines.intersection(unmatched))


def _texts(lines: Iterable[tuple[int, str]]) -> list[str]:
    return [text for _, text in lines]


def _file_rows(
    pool: Counter[str], new: Lines, matched: Mapping[str, Sequence[bool]], added: Mapping[str, Collection[int]]
) -> Iterator[Row]:
    removed = pool - Counter(text for path, lines in new.items() for number, text in lines if number not in added[path])
    for path, lines in new.items():
        moved = _consume(removed, (text for number, text in lines if number in added[path]))
        yield Row(path, len(lines), sum(matched[path]), len(moved), sum(moved))


def measure_verbatim(change: Change, area_of: Callable[[str], str], added: Mapping[str, Collection[int]]) -> Verbatim:
    """`added` holds the line numbers that the diff adds to each file."""
    old = {path: counted_lines(change.base, path) for path in change.old_sources}
    new = {path: counted_lines(change.head, path) for path in change.new_sources}
    old_texts, new_texts = (_texts(chain.from_iterable(side.values())) for side in (old, new))
    pool = Counter(old_texts)
    matched = {path: _consume(pool, _texts(lines)) for path, lines in new.items()}
    files = list(_file_rows(Counter(old_texts), new, matched, added))
    by_region = groupby(sorted(files, key=lambda row: area_of(row.name)), key=lambda row: area_of(row.name))
    unmatched = {
        (path, line[0])
        for path, lines in new.items()
        for line, found in zip(lines, matched[path], strict=True)
        if not found
    }
    return Verbatim(
        _summed("", files),
        len(old_texts),
        [_summed(name, rows) for name, rows in by_region],
        files,
        sum(_consume(Counter(map(_loosened, old_texts)), map(_loosened, new_texts))),
        *_longest_run(old, new, matched),
        _restyled(change, unmatched),
        *copies_in(change, new, unmatched),
    )
