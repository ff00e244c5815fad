"""The runs of counted lines that some files have, word for word, from others. The aligner finds them."""

import sys
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from theseus_guard.model import Line, Place
from theseus_guard.rules.copies.alignment import verbatim_runs

LinesByFile = Mapping[str, Sequence[Line]]

_NEW_BREAK, _OLD_BREAK = "\0\1"  # these match nothing, so a run ends at them


class Copy(NamedTuple):
    place: Place
    origin: Place
    lines: int  # counted ones


def shared_runs(new: LinesByFile, wanted: Set[tuple[str, int]], old: LinesByFile, shortest: int) -> list[Copy]:
    """Lists the runs of `wanted` lines that are consecutive in an old file too, in the order of the new files."""
    texts = dict.fromkeys(text for path, lines in new.items() for number, text in lines if (path, number) in wanted)
    codes = {text: chr(2 + index % (sys.maxunicode - 1)) for index, text in enumerate(texts)}
    own, other = _in_one_row(new), _in_one_row(old)
    here = "".join(codes[text] if (path, number) in wanted else _NEW_BREAK for path, number, text in own)
    there = "".join(codes.get(text, _OLD_BREAK) for _, _, text in other)
    return [
        Copy(_span(own, run.here, run.here_end), _span(other, run.there, run.there_end), run.length)
        for run in verbatim_runs(here, there, shortest)
    ]


def _in_one_row(files: LinesByFile) -> list[tuple[str, int, str]]:
    """Lists the path, number and text of each line. An empty line ends each file, so that no run spans two."""
    return [(path, number, text) for path, lines in files.items() for number, text in [*lines, (0, "")]]


def _span(lines: Sequence[tuple[str, int, str]], start: int, stop: int) -> Place:
    path, first, _ = lines[start]
    _, last, _ = lines[stop - 1]
    return Place(path, first, "", last)
