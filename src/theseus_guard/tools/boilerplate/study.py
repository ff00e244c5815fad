"""How much of a set of documents is repeated template, and how much that figure owes to its method.

Cannot see a template whose sentences were reworded; `masked` sees through swapped names and numbers only.
"""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from theseus_guard.shares import jaccard, percent

UNITS = {
    "line": "a line",
    "block": "a heading with the lines up to the next heading",
    "character": "a character, shared when its line is",
}
NORMALISATIONS = {
    "trailing": "trailing whitespace is trimmed",
    "spacing": "case and all spacing are ignored",
    "masked": "case and spacing are ignored; numbers, `code` and the words of the file's name are masked",
}
_THRESHOLDS = tuple(Fraction(tenths, 10) for tenths in (3, 5, 7, 9))
_POPULATION_GAP = 0.4

Corpus = Mapping[str, str]


class Method(NamedTuple):
    threshold: int  # a unit is shared when at least this many files hold it
    unit: str = "line"
    normalisation: str = "trailing"
    blank_lines: bool = False
    front_matter: bool = False


class Figure(NamedTuple):
    method: Method
    shared: int
    total: int
    distinct_shared: int

    @property
    def share(self) -> float | None:
        return percent(self.shared, self.total)


def files_needed(share: Fraction, files: int) -> int:
    """Never under two: what one file holds is not repeated."""
    return max(2, math.ceil(share * files))


def _lines(path: str, text: str, method: Method) -> list[str]:
    if not method.front_matter:
        text = re.sub(r"(?s)\A(---|\+\+\+)[ \t]*\n(.*?\n)??(\1|\.\.\.)[ \t]*(\n|\Z)", "", text)
    if method.normalisation != "trailing":
        text = re.sub(r"(?m)^ ", "", re.sub(r"[^\S\n]+", " ", text.casefold()))
    if method.normalisation == "masked":
        words = re.findall(r"[^\W\d_]{3,}", posixpath.splitext(path)[0].casefold())
        text = re.sub(rf"(?:(?:`[^`\n]+`|\d+|\b(?:{'|'.join(words) or '(?!)'})\b)[ _-]?)+", "·", text)
    lines = [line.rstrip() for line in text.removesuffix("\n").split("\n")] if text else []
    return lines if method.blank_lines else list(filter(None, lines))


def _with_headings(lines: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """A `#` inside a code fence is no heading."""
    fenced = False
    for line in lines:
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        yield line, not fenced and bool(re.match(r" {0,3}#{1,6} ", line))


def _units(path: str, text: str, method: Method) -> list[str]:
    lines = _lines(path, text, method)
    if method.unit != "block":
        return lines
    blocks: list[list[str]] = []
    for line, is_heading in _with_headings(lines):
        if is_heading or not blocks:
            blocks.append([])
        blocks[-1].append(line)
    return ["\n".join(block) for block in blocks]


class Tally:
    """The units of a corpus under one method, whatever the threshold."""

    def __init__(self, corpus: Corpus, method: Method) -> None:
        self._method = method
        self.units = {path: _units(path, text, method) for path, text in corpus.items()}
        self.holders = Counter(unit for units in self.units.values() for unit in set(units))
        self._weight: Counter[int] = Counter()  # by the number of files that hold the unit
        for unit, count in Counter(unit for units in self.units.values() for unit in units).items():
            self._weight[self.holders[unit]] += count * (len(unit) if method.unit == "character" else 1)
        self._distinct = Counter(self.holders.values())

    def figure(self, threshold: int) -> Figure:
        shared, distinct = (
            sum(count for held, count in counts.items() if held >= threshold)
            for counts in (self._weight, self._distinct)
        )
        return Figure(self._method._replace(threshold=threshold), shared, self._weight.total(), distinct)


def figure(corpus: Corpus, method: Method) -> Figure:
    return Tally(corpus, method).figure(method.threshold)


def distinguishing_lines(corpus: Corpus, method: Method) -> dict[str, int]:
    tally = Tally(corpus, method._replace(unit="line"))
    return {path: sum(tally.holders[line] < method.threshold for line in lines) for path, lines in tally.units.items()}


def recurring_headings(corpus: Corpus, method: Method) -> list[tuple[str, int]]:
    headings = (
        {line for line, is_heading in _with_headings(_lines(path, text, method)) if is_heading}
        for path, text in corpus.items()
    )
    counts = Counter(heading for found in headings for heading in found)
    return sorted(
        ((heading, count) for heading, count in counts.items() if count >= method.threshold),
        key=lambda row: (-row[1], row[0]),
    )


def sensitivity(corpus: Corpus, method: Method) -> list[tuple[str, Figure]]:
    """The figure with one choice changed at a time."""
    choices: dict[str, Sequence[Any]] = {
        "threshold": sorted({files_needed(share, len(corpus)) for share in _THRESHOLDS}),
        "unit": list(UNITS),
        "blank_lines": (False, True),
        "front_matter": (False, True),
        "normalisation": list(NORMALISATIONS),
    }
    changed = [
        (name, Method(**method._asdict() | {name: value})) for name, values in choices.items() for value in values
    ]
    return [(name, figure(corpus, other)) for name, other in changed if other != method]


def populations(corpus: Corpus, method: Method) -> list[list[str]]:
    """Two sets of files, if each is much more like its own kind than like the other, or one has no template."""
    tally = Tally(corpus, method._replace(unit="line", blank_lines=False))
    recurring = {path: {line for line in lines if tally.holders[line] > 1} for path, lines in tally.units.items()}
    first = max(recurring.values(), key=len)
    second = min(recurring.values(), key=lambda lines: jaccard(lines, first))
    leanings = {path: jaccard(lines, first) - jaccard(lines, second) for path, lines in recurring.items()}
    sides = [[path for path, leaning in leanings.items() if (leaning >= 0) == wanted] for wanted in (True, False)]
    are_apart = all(
        len(side) > 1 and abs(sum(map(leanings.__getitem__, side))) >= _POPULATION_GAP * len(side) for side in sides
    )
    return sides if are_apart else []


def without_template(corpus: Corpus, method: Method, sides: Sequence[Sequence[str]]) -> Sequence[str]:
    """The population, if there is one, whose files have nothing in common that the other's lack."""
    by_line = method._replace(unit="line", blank_lines=False)
    templates = []
    for side in sides:
        holders = Tally({path: corpus[path] for path in side}, by_line).holders
        templates.append({line for line, held in holders.items() if held >= files_needed(Fraction(1, 2), len(side))})
    rows = zip(sides, templates, reversed(templates), strict=True)
    return next((side for side, own, other in rows if own <= other), [])


def reproductions(corpus: Corpus, method: Method, recorded: float) -> list[Figure]:
    """The methods that come nearest to a recorded figure, those closest to `method` first."""
    best = []
    for unit, normalisation, blank_lines, front_matter in product(UNITS, NORMALISATIONS, (False, True), (False, True)):
        tally = Tally(corpus, Method(method.threshold, unit, normalisation, blank_lines, front_matter))
        figures = [found for found in map(tally.figure, range(2, len(corpus) + 1)) if found.share is not None]
        best += sorted(
            figures, key=lambda found: (miss(found, recorded), abs(found.method.threshold - method.threshold))
        )[:1]
    nearest = [found for found in best if miss(found, recorded) == min(miss(other, recorded) for other in best)]
    changes = {found: set(enumerate(found.method)) - set(enumerate(method)) for found in nearest}
    # A choice that leaves the figure as it is explains nothing.
    minimal = [found for found in nearest if not any(changes[other] < changes[found] for other in nearest)]
    return sorted(minimal, key=lambda found: len(changes[found]))


def miss(found: Figure, recorded: float) -> float:
    return round(abs((found.share or 0) - recorded), 1)
