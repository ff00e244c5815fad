"""Which code a change added, as opposed to moved, indented, renamed or cut out into a helper.

Code is counted in short runs. Each run of the base pays for one run of the head, and what is left unpaid is added.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

from theseus_guard.model import FunctionInFile
from theseus_guard.source.syntax.codes import shape

RUN = 10  # codes


def _starts(codes: str) -> range:
    return range(len(codes) - RUN + 1)


def _unchanged(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """Stretches that stayed in place, by their old start, new start and length.

    They grow from both ends and from runs that each side has once, so a paste never passes for its original.
    """
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    yield 0, 0, head
    yield len(old) - tail, len(new) - tail, tail
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    old_runs, new_runs = ([codes[start : start + RUN] for start in _starts(codes)] for codes in (old, new))
    old_counts, new_counts = Counter(old_runs), Counter(new_runs)
    old_starts = dict(zip(old_runs, _starts(old), strict=True))
    done, free = 0, [*old, ""]  # a code of the old side can stay in one place only
    for start, run in enumerate(new_runs):
        if start < done or not new_counts[run] == 1 == old_counts.get(run) or not free[old_starts[run]]:
            continue
        shift, end = old_starts[run] - start, start
        while start > done and new[start - 1] == free[start - 1 + shift]:
            start -= 1
        while end < len(new) and new[end] == free[end + shift]:
            end += 1
        free[start + shift : end + shift] = [""] * (end - start)
        yield head + start + shift, head + start, end - start
        done = end


def _settle(unpaid: bytearray, start: int, length: int) -> None:
    count = max(0, length - RUN + 1)
    unpaid[start : start + count] = bytes(count)


def _open_runs(placed: FunctionInFile, flags: bytearray) -> Iterator[tuple[int, str]]:
    for match in re.finditer(rb"\x01+", bytes(flags)):
        codes = shape(placed.body.codes[match.start() : match.end() + RUN])
        for offset, start in enumerate(range(*match.span())):
            yield start, codes[offset : offset + RUN]


def _pay(placed: FunctionInFile, unpaid: bytearray, spare: Counter[str]) -> None:
    for start, run in _open_runs(placed, unpaid) if spare else ():
        if spare.get(run):
            spare[run] -= 1
            unpaid[start] = 0


def added_runs(
    before: Sequence[FunctionInFile], after: Sequence[FunctionInFile], origins: Mapping[FunctionInFile, FunctionInFile]
) -> dict[FunctionInFile, bytes]:
    """For each function, 1 at every position where a run starts that the base did not pay for."""
    unspent, unpaid = (
        {one: bytearray(b"\1" * len(_starts(one.body.codes))) for one in side} for side in (before, after)
    )
    heirs = {origins[new]: new for new in after if origins.get(new) in unspent}
    for old, new in heirs.items():
        for old_start, new_start, length in _unchanged(old.body.codes, new.body.codes):
            _settle(unspent[old], old_start, length)
            _settle(unpaid[new], new_start, length)
    removed: Counter[str] = Counter()
    for old in before:
        spare = Counter(run for _, run in _open_runs(old, unspent[old]))
        if old in heirs:
            _pay(heirs[old], unpaid[heirs[old]], spare)
        removed.update(+spare)
    for new in after:
        _pay(new, unpaid[new], removed)
    return {new: bytes(flags) for new, flags in unpaid.items()}


def stretches(added: bytes) -> list[range]:
    """The ranges of codes that are mostly added. Short runs recur by chance, so a small gap does not end one."""
    found = re.finditer(rb"\x01+(?:\x00{1,%d}\x01+)*" % RUN, added)
    return [range(match.start(), match.end() + RUN - 1) for match in found]


def added_share(added: bytes, extent: range) -> float:
    inside = added[extent.start : max(0, extent.stop - RUN + 1)]
    return inside.count(1) / len(inside) if inside else 0.0
