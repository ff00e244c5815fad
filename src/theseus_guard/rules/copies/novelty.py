"""Tells which code a change added, as opposed to moved, indented, renamed or cut out into a helper.

Code is counted in short runs. Each run of the base accounts for one equal run of the head, and what is left over was
added. A function's *marks* hold one byte for each position at which a run starts: 1 if that run is left over.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

from theseus_guard.model import FunctionInFile
from theseus_guard.rules.copies.alignment import Run
from theseus_guard.source.syntax.codes import shape

RUN = 10  # tokens


def added_runs(
    before: Sequence[FunctionInFile], after: Sequence[FunctionInFile], origins: Mapping[FunctionInFile, FunctionInFile]
) -> dict[FunctionInFile, bytes]:
    """Gives the marks of each function at head. Code is looked for in place, then in its function, then anywhere."""
    old_marks, new_marks = _all_left_over(before), _all_left_over(after)
    heirs = {origins[new]: new for new in after if origins.get(new) in old_marks}
    for old, new in heirs.items():
        for run in _in_place(old.body.codes, new.body.codes):
            _clear(old_marks[old], run.there, run.length)
            _clear(new_marks[new], run.here, run.length)
    removed: Counter[str] = Counter()
    for old in before:
        lost = Counter(run for _, run in _left_over(old, old_marks[old]))
        if old in heirs:
            _account_for(heirs[old], new_marks[heirs[old]], lost)
        removed.update(+lost)
    for new in after:
        _account_for(new, new_marks[new], removed)
    return {new: bytes(marks) for new, marks in new_marks.items()}


def stretches(marks: bytes) -> list[range]:
    """Lists the ranges of tokens that are mostly added. Short runs recur by chance, so a small gap does not end one."""
    found = re.finditer(rb"\x01+(?:\x00{1,%d}\x01+)*" % RUN, marks)
    return [range(match.start(), match.end() + RUN - 1) for match in found]


def added_share(marks: bytes, stretch: range) -> float:
    inside = marks[stretch.start : max(0, stretch.stop - RUN + 1)]
    return inside.count(1) / len(inside) if inside else 0.0


def _runs_of(codes: str) -> list[str]:
    return [codes[start : start + RUN] for start in range(len(codes) - RUN + 1)]


def _all_left_over(functions: Sequence[FunctionInFile]) -> dict[FunctionInFile, bytearray]:
    return {one: bytearray(b"\1" * (len(one.body.codes) - RUN + 1)) for one in functions}


def _in_place(old: str, new: str) -> Iterator[Run]:
    """Yields what stayed where it was, with `here` in the new code and `there` in the old.

    It grows from both ends and from runs that each side has once, so a paste never passes for its original.
    """
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    yield Run(0, 0, head)
    yield Run(len(new) - tail, len(old) - tail, tail)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    old_runs, new_runs = _runs_of(old), _runs_of(new)
    old_counts, new_counts = Counter(old_runs), Counter(new_runs)
    old_starts = {run: start for start, run in enumerate(old_runs)}
    done, unused = 0, [*old, ""]  # a token of the old side can stay in one place only
    for start, run in enumerate(new_runs):
        is_unique = new_counts[run] == 1 and old_counts[run] == 1
        if start < done or not is_unique or not unused[old_starts[run]]:
            continue
        shift, end = old_starts[run] - start, start
        while start > done and new[start - 1] == unused[start - 1 + shift]:
            start -= 1
        while end < len(new) and new[end] == unused[end + shift]:
            end += 1
        unused[start + shift : end + shift] = [""] * (end - start)
        yield Run(head + start, head + start + shift, end - start)
        done = end


def _clear(marks: bytearray, start: int, length: int) -> None:
    count = max(0, length - RUN + 1)
    marks[start : start + count] = bytes(count)


def _left_over(one: FunctionInFile, marks: bytearray) -> Iterator[tuple[int, str]]:
    """Yields the position and the shape of each marked run."""
    for match in re.finditer(rb"\x01+", bytes(marks)):
        codes = shape(one.body.codes[match.start() : match.end() + RUN])
        for offset, start in enumerate(range(*match.span())):
            yield start, codes[offset : offset + RUN]


def _account_for(one: FunctionInFile, marks: bytearray, removed: Counter[str]) -> None:
    """Clears the mark of each run that is among the `removed` ones, and uses that one up."""
    if not removed:
        return
    for start, run in _left_over(one, marks):
        if removed.get(run):
            removed[run] -= 1
            marks[start] = 0
