"""Which files of a snapshot hold which words, so that a check parses only those that could matter.

Every answer depends on the snapshot alone, never on what the cache has seen before.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, reduce
from itertools import islice, pairwise, zip_longest
from math import ceil
from operator import and_
from os.path import commonprefix

from theseus_guard.repo.word_packs import GAP, Contents, WordPacks
from theseus_guard.source.words import rarity

_RARE_PIECES, _RARE_SHARE = 3, 0.005
_RAREST = 24  # words that rank a search


def nearest_first(paths: Iterable[str], origin: str) -> list[str]:
    return sorted(paths, key=lambda path: (-len(commonprefix([path, origin])), path))


class Words:
    """Words are spelled as `ascii_words_in` gives them. Inside, a set of pieces of text is the bits of a number."""

    def __init__(self, packs: WordPacks, files: Mapping[str, str]) -> None:
        self._packs, self._files = packs, files
        self._paths: dict[str, list[str]] = defaultdict(list)
        for path, blob_id in files.items():
            self._paths[blob_id].append(path)
        self._offsets: dict[int, int] = {}  # where each pack starts
        self._own: dict[int, int] = {}  # the pieces of each pack that are in these files
        self._blobs: list[str] = []  # of all those packs, in these files or not
        self._starts = [0]  # of each of those blobs, and then the end
        self._positions: dict[str, int] = {}  # in both lists
        for pack, own in packs.holding(self._paths.keys()).items():
            self._take_in(pack, packs.contents[pack], own)
        self._all = sum(bits << self._offsets[pack] for pack, bits in self._own.items())
        self._size = self._all.bit_count()
        self._known: dict[str, int] = {}
        self._with_all = cache(self._find_all)  # every copy of a function asks the same

    def _take_in(self, pack: int, contents: Contents, own: Collection[str]) -> None:
        offset = self._offsets[pack] = self._starts[-1]
        digits = []
        for blob_id, (start, end) in zip(contents.blob_ids, pairwise(contents.starts), strict=True):
            if blob_id in own:
                self._positions[blob_id] = len(self._blobs)
            digits.append(("1" if blob_id in own else "0") * (end - start - GAP))
            self._blobs.append(blob_id)
            self._starts.append(offset + end)
        self._own[pack] = int(("0" * GAP).join(digits)[::-1] or "0", 2)

    def load(self, words: Iterable[str]) -> None:
        """Looks many words up at once, which is much quicker than one by one."""
        unknown = dict.fromkeys((word for word in words if word not in self._known), 0)
        if unknown:
            for pack, word, bits in self._packs.bits(self._offsets, list(map(str.encode, unknown))):
                unknown[word.decode()] |= (bits & self._own[pack]) << self._offsets[pack]
            self._known |= unknown

    def _pieces(self, words: Collection[str]) -> list[int]:
        self.load(words)
        return [self._known[word] for word in words]

    def _pieces_of_blob(self, blob_id: str) -> int:
        position = self._positions[blob_id]
        start, end = self._starts[position : position + 2]
        return ((1 << end - start - GAP) - 1) << start

    def _blobs_in(self, bits: int) -> Iterator[str]:
        while bits:
            position = bisect(self._starts, bits.bit_length() - 1) - 1
            yield self._blobs[position]
            bits &= (1 << self._starts[position]) - 1

    def _paths_in(self, blob_ids: Iterable[str]) -> list[str]:
        return sorted(path for blob_id in blob_ids for path in self._paths[blob_id])

    def _within_reach(self, bits: int, reach: int) -> int:
        """The pieces from which a stretch of `reach` more pieces takes in one of these."""
        for _ in range(min(reach, GAP)):
            bits |= bits >> 1
        return bits & self._all

    def rarity(self, word: str) -> float:
        """Measures in bits how much a word tells about a piece of text."""
        if word not in self._known:
            self.load([word])
        return rarity(self._known[word].bit_count(), self._size)

    def is_rare(self, word: str) -> bool:
        return self._pieces([word])[0].bit_count() <= max(_RARE_PIECES, _RARE_SHARE * self._size)

    def with_any(self, words: Collection[str]) -> list[str]:
        return self._paths_in(self._blobs_in(reduce(int.__or__, self._pieces(words), 0)))

    def with_all(self, words: Collection[str]) -> list[str]:
        """The files that hold every one of these words, anywhere."""
        return list(self._with_all(frozenset(words)))

    def _find_all(self, words: frozenset[str]) -> list[str]:
        rarest, *others = sorted(self._pieces(words), key=int.bit_count) or [self._all]
        found = ((blob_id, self._pieces_of_blob(blob_id)) for blob_id in self._blobs_in(rarest))
        return self._paths_in(blob_id for blob_id, own in found if all(bits & own for bits in others))

    def with_together(self, words: Collection[str], limit: int) -> list[str]:
        """The files that hold all these words close together; none if more than `limit` do."""
        places = reduce(and_, (self._within_reach(bits, 1) for bits in self._pieces(words)), self._all)
        blob_ids = list(islice(self._blobs_in(places), limit + 1))
        return self._paths_in(blob_ids) if len(blob_ids) <= limit else []

    def with_most(self, words: Collection[str], besides: str, reach: int, share: float, limit: int) -> list[str]:
        """The `limit` files with most of these words close together, and at least `share` of them by rarity.

        The words that only the file `besides` holds do not count.
        """
        blob_id = self._files.get(besides)
        elsewhere = self._all
        if blob_id and len(self._paths[blob_id]) == 1:
            elsewhere ^= self._pieces_of_blob(blob_id)
        shared = [word for word, bits in zip(words, self._pieces(words), strict=True) if bits & elsewhere]
        scoring = [elsewhere]  # the places that score at least 0, 1, 2, …
        for word in sorted(shared, key=lambda word: (-self.rarity(word), word))[:_RAREST]:
            weight, places = max(1, round(self.rarity(word) / 2)), self._within_reach(self._known[word], reach)
            with_word = [elsewhere & places] * weight + [bits & places for bits in scoring]
            scoring = [one | other for one, other in zip_longest(scoring, with_word, fillvalue=0)]
        found: dict[str, None] = {}
        better = 0
        for bits in reversed(scoring[max(1, ceil(share * (len(scoring) - 1))) :]):
            if bits != better and len(found) < limit:
                found |= dict.fromkeys(nearest_first(self._paths_in(self._blobs_in(bits)), besides))
            better = bits
        return [path for path in found if path != besides][:limit]
