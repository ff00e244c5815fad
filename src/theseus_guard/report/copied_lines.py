"""New lines that stand, three or more in a row, in a file outside the change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import count
from typing import NamedTuple

from theseus_guard.model import Place
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.source.syntax.outline import code_lines_of
from theseus_guard.source.words import ascii_words_in

Line = tuple[int, str]
_Window = tuple[str, ...]

_RUN = 3  # fewer lines recur by chance


class Copy(NamedTuple):
    place: Place
    origin: Place
    lines: int  # counted ones


def counted_lines(snapshot: Snapshot, path: str) -> list[Line]:
    """A file with an error or with inline tests takes an outline. That is slow, so its result is cached."""
    not_code = snapshot.facts(path).not_code
    if not_code is not None:
        return code_lines_of(snapshot.language(path), snapshot.content(path), not_code)
    topic = f"lines:{snapshot.language(path).name}:{snapshot.settings.include_tests}"
    return list(map(tuple, snapshot.remember(topic, path, lambda _: snapshot.outline(path).code_lines)))


def _windows(texts: Sequence[str]) -> Iterator[_Window]:
    return zip(*(texts[offset:] for offset in range(_RUN)), strict=False)


def _fresh_windows(
    new: Mapping[str, Sequence[Line]], fresh: Set[tuple[str, int]]
) -> dict[_Window, list[tuple[str, int]]]:
    """Each with its files, and its position among their counted lines."""
    windows = defaultdict(list)
    for path, lines in new.items():
        for index, window in enumerate(_windows([text for _, text in lines])):
            if all((path, number) in fresh for number, _ in lines[index : index + _RUN]):
                windows[window].append((path, index))
    return windows


def _possible_origins(change: Change, wanted: Mapping[_Window, Sequence[tuple[str, int]]]) -> Iterator[str]:
    """The index of words rules most files out, and their plain text most others, before any is parsed."""
    head, candidates = change.head, set[str]()
    words = {window: frozenset(ascii_words_in(" ".join(window))) for window in wanted}
    families = {window: head.family(places[0][0]) for window, places in wanted.items()}
    for family in set(families.values()):
        asked = {words[window] for window in wanted if families[window] == family}
        index = head.words(family)
        index.load(set().union(*asked))
        candidates.update(*map(index.with_all, asked))
    texts = {text for window in wanted for text in window}
    for path in sorted(candidates - change.paths):
        plain = [line for line in map(str.strip, head.text(path).split("\n")) if line in texts]
        if not wanted.keys().isdisjoint(_windows(plain)):
            yield path


def _runs(
    new: Mapping[str, Sequence[Line]], wanted: Mapping[_Window, Sequence[tuple[str, int]]], origin: str, old: list[Line]
) -> Iterator[Copy]:
    """Windows that follow each other in both files are one run."""
    windows = enumerate(_windows([text for _, text in old]))
    hits = {(path, here, there) for there, window in windows for path, here in wanted.get(window, ())}
    for path, here, there in hits:
        if (path, here - 1, there - 1) not in hits:
            length = _RUN - 1 + next(step for step in count(1) if (path, here + step, there + step) not in hits)
            yield Copy(_span(path, new[path][here : here + length]), _span(origin, old[there : there + length]), length)


def _span(path: str, lines: Sequence[Line]) -> Place:
    return Place(path, lines[0][0], "", lines[-1][0])


def copies_in(change: Change, new: Mapping[str, Sequence[Line]], fresh: Set[tuple[str, int]]) -> tuple[int, list[Copy]]:
    """How many of the `fresh` lines are copies, and the runs that they form: the longest first, and none twice."""
    wanted = _fresh_windows(new, fresh)
    origins = _possible_origins(change, wanted)
    runs = [run for path in origins for run in _runs(new, wanted, path, counted_lines(change.head, path))]
    seen: set[tuple[str, int]] = set()
    copies = []
    for run in sorted(runs, key=lambda run: (-run.lines, run)):
        lines = fresh & {(run.place.path, number) for number in range(run.place.line, run.place.end_line + 1)}
        if 2 * len(lines - seen) > len(lines):
            copies.append(run)
        seen |= lines
    return len(seen), copies
