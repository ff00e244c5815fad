"""Which files of a snapshot hold which words, so that a check parses only those that could matter.

Every answer depends on the snapshot alone, never on what the cache has seen before.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from functools import reduce
from itertools import islice, pairwise, zip_longest
from math import ceil
from operator import or_
from os.path import commonprefix

from theseus_guard.repo.word_packs import GAP, Contents, WordPacks
from theseus_guard.source.words import rarity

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
        self._with_all: dict[frozenset[str], list[str]] = {}  # every copy of a function asks the same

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
            self._known.update(unknown)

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

    def without(self, paths: Collection[str]) -> "Words":
        """Gives the same index for all but these files. A word is as rare in it as before."""
        blob_ids = {self._files[path] for path in paths if path in self._files}
        return self._narrowed(~self._pieces_of(one for one in blob_ids if all(p in paths for p in self._paths[one])))

    def only(self, paths: Iterable[str]) -> "Words":
        """Gives the same index for just these files."""
        return self._narrowed(self._pieces_of({self._files[path] for path in paths}))

    def _narrowed(self, pieces: int) -> "Words":
        narrowed = copy(self)
        narrowed._all, narrowed._with_all = self._all & pieces, {}
        return narrowed

    def _pieces_of(self, blob_ids: Iterable[str]) -> int:
        return reduce(or_, map(self._pieces_of_blob, blob_ids), 0)

    def with_any(self, words: Collection[str], limit: int | None = None) -> list[str]:
        """Lists the files that hold one of these words, or none if more than `limit` do."""
        pieces = reduce(or_, self._pieces(words), 0) & self._all
        blob_ids = list(islice(self._blobs_in(pieces), None if limit is None else limit + 1))
        return self._paths_in(blob_ids) if limit is None or len(blob_ids) <= limit else []

    def with_all(self, words: Collection[str]) -> list[str]:
        """Lists the files that hold every one of these words, anywhere."""
        asked = frozenset(words)
        if asked not in self._with_all:
            rarest, *others = sorted(self._pieces(asked), key=int.bit_count) or [self._all]
            blob_ids = []
            for blob_id in self._blobs_in(rarest & self._all):
                own = self._pieces_of_blob(blob_id)
                if all(pieces & own for pieces in others):
                    blob_ids.append(blob_id)
            self._with_all[asked] = self._paths_in(blob_ids)
        return list(self._with_all[asked])

    def with_most(self, words: Collection[str], near: str, share: float, limit: int) -> list[str]:
        """Lists the `limit` files with most of these words close together, and at least `share` of them by rarity.

        A word that none of the files holds does not count. Of equal files, those `near` a path come first.
        """
        self.load(words)
        held = [(self._known[word].bit_count(), word) for word in words if self._known[word] & self._all]
        scoring = [self._all]  # the pieces that score at least 0, 1, 2, …
        for count, word in sorted(held)[:_RAREST]:
            weight = max(1, round(rarity(count, self._size) / 2))
            pieces = self._known[word] | self._known[word] >> 1  # a word also counts for the piece before its own
            with_word = [self._all & pieces] * weight + [bits & pieces for bits in scoring]
            scoring = [one | other for one, other in zip_longest(scoring, with_word, fillvalue=0)]
        least = max(1, ceil(share * (len(scoring) - 1))) if share else 0
        found: dict[str, None] = {}
        better = 0
        for bits in reversed(scoring[least:]):
            if len(found) >= limit:
                break
            found |= dict.fromkeys(nearest_first(self._paths_in(self._blobs_in(bits & ~better)), near))
            better = bits
        return list(found)[:limit]
