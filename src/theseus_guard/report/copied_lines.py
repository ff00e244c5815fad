"""New lines that stand, three or more in a row, in a file outside the change."""

from collections.abc import Iterator, Sequence, Set

from theseus_guard.model import Line
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.runs import Copy, LinesByFile, shared_runs
from theseus_guard.source.syntax.outline import code_lines_of
from theseus_guard.source.words import ascii_words_in

_RUN = 3  # fewer lines recur by chance


def counted_lines(snapshot: Snapshot, path: str) -> list[Line]:
    """A file with an error or with inline tests takes an outline. That is slow, so its result is cached."""
    not_code = snapshot.facts(path).not_code
    if not_code is not None:
        return code_lines_of(snapshot.language(path), snapshot.content(path), not_code)
    topic = f"lines:{snapshot.language(path).name}:{snapshot.settings.include_tests}"
    return list(map(tuple, snapshot.remember(topic, path, lambda _: snapshot.outline(path).code_lines)))


def _windows(texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(texts[offset:] for offset in range(_RUN)), strict=False)


def _possible_origins(change: Change, new: LinesByFile, fresh: Set[tuple[str, int]]) -> Iterator[str]:
    """The index of words rules most files out, and their plain text most others, before any is parsed.

    The gate's search for candidates would not do: it ranks files by rare words, and so misses short, plain runs.
    """
    head, candidates = change.head, set[str]()
    wanted = set[tuple[str, ...]]()
    for path, lines in new.items():
        fresh_texts = [text if (path, number) in fresh else "" for number, text in lines]
        windows = set(filter(all, _windows(fresh_texts))) - wanted
        if windows:
            index = head.words(head.family(path))
            index.load(ascii_words_in(" ".join(fresh_texts)))
            for window in windows:
                candidates.update(index.with_all(ascii_words_in(" ".join(window))))
            wanted |= windows
    texts = {text for window in wanted for text in window}
    for path in sorted(candidates - change.paths):
        plain = [line for line in map(str.strip, head.text(path).split("\n")) if line in texts]
        if not wanted.isdisjoint(_windows(plain)):
            yield path


def copies_in(change: Change, new: LinesByFile, fresh: Set[tuple[str, int]]) -> tuple[int, list[Copy]]:
    """Gives how many of the `fresh` lines are copies, and the runs that they form: the longest first, none twice."""
    origins = {path: counted_lines(change.head, path) for path in _possible_origins(change, new, fresh)}
    runs = shared_runs(new, fresh, origins, _RUN)
    seen: set[tuple[str, int]] = set()
    copies = []
    for run in sorted(runs, key=lambda run: (-run.lines, run)):
        lines = fresh & {(run.place.path, number) for number in range(run.place.line, run.place.end_line + 1)}
        if 2 * len(lines - seen) > len(lines):
            copies.append(run)
        seen |= lines
    return len(seen), copies
