"""Finds a piece of code in some files, either token for token or with local names and annotations aside."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from theseus_guard.model import Scope, Span
from theseus_guard.rules.reasons.documents import Code, Container, Document


class Occurrence(NamedTuple):
    """One place where all the pieces of some governed code stand."""

    container: Container
    spans: tuple[Span, ...]
    is_ambiguous: bool = False  # another place could as well be the one that is meant

    @property
    def document(self) -> Document:
        return self.container.document

    @property
    def position(self) -> tuple[Document, int]:
        return self.document, self.spans[0].start


def unannotated(document: Document, extent: Span | Scope) -> list[int]:
    """Lists the indexes of the tokens that belong to no annotation."""
    end = min(extent.end, len(document.outline.tokens))
    return [index for index in range(extent.start, end) if index not in document.outline.annotations]


def loose_code(document: Document, extent: Span | Scope) -> Code:
    """Reads code without its annotations, and with its locals numbered in the order in which they appear."""
    tokens, local_names = document.outline.tokens, document.outline.local_names
    numbers: dict[bytes, int] = {}
    code = []
    for index in unannotated(document, extent):
        token = tokens[index]
        code.append(b"$%d" % numbers.setdefault(token, len(numbers)) if index in local_names else token)
    return tuple(code)


class ExactIndex:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._by_length_and_code: dict[int, dict[Code, dict[Container, list[Span]]]] = {}
        self._found: dict[tuple[tuple[Code, ...], Container | None], list[Occurrence]] = {}

    def read(self, document: Document, span: Span) -> Code:
        return document.code(span)

    def _lengths(self, document: Document) -> list[int]:
        """Gives for each span the number of tokens that `read` would give, without reading them."""
        return [span.end - span.start for span in document.outline.spans]

    @cached_property
    def _by_length(self) -> dict[int, list[tuple[Document, Span]]]:
        by_length = defaultdict(list)
        for document in self._documents:
            for span, length in zip(document.outline.spans[1:], self._lengths(document)[1:], strict=True):
                by_length[length].append((document, span))
        return by_length

    def _spans_of(self, piece: Code) -> dict[Container, list[Span]]:
        if len(piece) not in self._by_length_and_code:
            by_code: dict[Code, dict[Container, list[Span]]] = defaultdict(lambda: defaultdict(list))
            for document, span in self._by_length[len(piece)]:
                found = by_code[self.read(document, span)][Container(document, span.scope)]
                if found and span.start < found[-1].end:
                    found.pop()  # a wrapper with the same code
                found.append(span)
            self._by_length_and_code[len(piece)] = by_code
        return self._by_length_and_code[len(piece)].get(piece, {})

    def find(self, code: Sequence[Code], within: Container | None = None) -> list[Occurrence]:
        """Finds all the pieces together in one container, whatever was put between them."""
        key = (tuple(code), within)
        if key not in self._found:
            containers = [within] if within else min(map(self._spans_of, code), key=len, default=())
            self._found[key] = [found for container in containers for found in self._find_in(code, container)]
        return self._found[key]

    def _find_in(self, code: Sequence[Code], container: Container) -> list[Occurrence]:
        """A container holds the code as often as it holds the scarcest piece. The most compact runs are taken."""
        needed = Counter(code)
        places = [self._spans_of(piece).get(container, []) for piece in code]
        count = min((len(spans) // needed[piece] for spans, piece in zip(places, code, strict=True)), default=0)
        if not count:
            return []
        runs = [_run_from(first, places[1:]) for first in places[0]]
        most_compact = sorted(runs, key=_scatter)[:count]
        return [Occurrence(container, run) for run in sorted(most_compact)]


class LooseIndex(ExactIndex):
    def read(self, document: Document, span: Span) -> Code:
        return loose_code(document, span)

    def _lengths(self, document: Document) -> list[int]:
        outline, last = document.outline, len(document.outline.tokens)
        kept_before = list(accumulate((int(index not in outline.annotations) for index in range(last)), initial=0))
        return [kept_before[min(span.end, last)] - kept_before[min(span.start, last)] for span in outline.spans]


def _run_from(first: Span, places: Sequence[Sequence[Span]]) -> tuple[Span, ...]:
    """Takes for each later piece its next place after the piece before it."""
    run = [first]
    for spans in places:
        following = bisect_left(spans, run[-1].end, key=lambda span: span.start)
        run.append(spans[min(following, len(spans) - 1)])
    return tuple(run)


def _scatter(run: Sequence[Span]) -> tuple[int, int]:
    """Counts the pieces that are out of order, and then how far apart they all stand."""
    out_of_order = sum(later.start < earlier.end for earlier, later in pairwise(run))
    return out_of_order, sum(abs(span.start - run[0].start) for span in run)
