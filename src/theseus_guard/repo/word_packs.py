"""Scans blobs for their words, without parsing them, and stores the result in packs.

A blob is cut into pieces. A pack has one bit for each piece of its blobs, and gives each word the bits that hold it.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, KeysView, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from theseus_guard.repo.cache import Cache
from theseus_guard.repo.git import Git
from theseus_guard.repo.index import Progress
from theseus_guard.repo.workers import on_every_core
from theseus_guard.source.languages import without_attachments

PIECE_BYTES = 3000
GAP = 4  # unused bits after each blob, so that a reach over neighbouring pieces stays inside one file

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_"
_TO_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in bytes(range(256)).lower())
_PACKS_AT_FIRST, _FEWEST_BLOBS, _MOST_BLOBS = 4, 250, 1200  # few packs are quick to read, and several use every core
_SHELVES = 1024
_BYTES_WORTH_STORING = 100_000  # less is scanned again more quickly than one more pack is read
_SMALL_PACK, _MOST_SMALL_PACKS = 50, 40  # blobs in use; with any more such packs, their blobs are packed anew


class Contents(NamedTuple):
    blob_ids: list[str]
    starts: list[int]  # the first piece of each blob, and then the end of the pack


def _pieces(content: bytes) -> Iterator[set[bytes]]:
    text, start = without_attachments(content).translate(_TO_WORDS) + b" ", 0
    while start < len(text):
        end = text.find(b" ", min(start + PIECE_BYTES, len(text) - 1)) + 1
        yield set(text[start:end].split())
        start = end


def _scan(content: bytes, start: int, words: dict[bytes, int]) -> int:
    """Adds one blob to a pack, and gives the number of its pieces."""
    pieces, bits_of = list(_pieces(content)), words.get
    for position, piece in enumerate(pieces, start):
        bit = 1 << position
        for word in piece:
            words[word] = bits_of(word, 0) | bit
    return len(pieces)


def _scanned(batch: Sequence[tuple[str, bytes]]) -> tuple[Contents, dict[bytes, int]]:
    words: dict[bytes, int] = {}
    starts = [0]
    for _, content in batch:
        starts.append(starts[-1] + _scan(content, starts[-1], words) + GAP)
    return Contents([blob_id for blob_id, _ in batch], starts), words


def _shelf_of(word: bytes) -> int:
    return crc32(word) % _SHELVES


def _packed(batch: Sequence[tuple[str, bytes]]) -> tuple[Contents, list[tuple[int, bytes]]]:
    """As it is stored: a line for each word, on shelves, since a row for each would take longer than the scan.

    Most words are in one file, so the empty bits before them are left out.
    """
    contents, words = _scanned(batch)
    shelves = defaultdict(list)
    for word, bits in words.items():
        start = (bits & -bits).bit_length() - 1
        shelves[_shelf_of(word)].append(b"\n%b %x %x" % (word, start, bits >> start))
    return contents, [(shelf, b"".join([*shelves[shelf], b"\n"])) for shelf in range(_SHELVES)]


def _bits_on(shelf: bytes, word: bytes) -> int:
    position = shelf.find(b"\n%b " % word)
    if position < 0:
        return 0
    _, start, bits = shelf[position : shelf.index(b"\n", position + 1)].split()
    return int(bits, 16) << int(start, 16)


class WordPacks:
    def __init__(self, git: Git, cache: Cache, progress: Progress) -> None:
        self._git, self._cache, self._progress = git, cache, progress
        self.contents: dict[int, Contents] = {}  # of each pack, oldest first; one that is only in memory is negative
        self._in_memory: dict[int, dict[bytes, int]] = {}
        self._stored: dict[int, int] = {}  # pack -> the generation of the cache that has it
        self._in_use: dict[int, set[str]] = defaultdict(set)
        self._is_listed = False

    def holding(self, blob_ids: KeysView[str]) -> dict[int, set[str]]:
        """Some packs, each with the blobs that it answers for. What no pack has is scanned now."""
        if blob_ids and not self._is_listed:
            self._list_stored()
        found = self._find(blob_ids)
        small = [pack for pack, own in found.items() if pack > 0 and len(own) < _SMALL_PACK]
        if len(small) > _MOST_SMALL_PACKS:
            found = {pack: own for pack, own in found.items() if pack not in small}
        while sum(map(len, found.values())) < len(blob_ids):  # again, if the cache was replaced meanwhile
            self._scan_new(blob_ids, known=set().union(*found.values()))
            found = self._find(blob_ids)
        for pack, own in found.items():
            self._in_use[pack] |= own
        return found

    def _list_stored(self) -> None:
        for pack, contents in self._cache.retry_if_corrupt(self._cache.packs):
            self.contents[pack] = Contents(*json.loads(contents))
            self._stored[pack] = self._cache.generation
        self._is_listed = True

    def _is_stored(self, pack: int) -> bool:
        """A pack is gone once the cache was replaced."""
        return self._stored[pack] == self._cache.generation

    def _find(self, blob_ids: Collection[str]) -> dict[int, set[str]]:
        """The newest pack that has a blob answers for it."""
        found, missing = {}, set(blob_ids)
        for pack, contents in reversed(self.contents.items()):
            is_there = pack < 0 or self._is_stored(pack)
            if is_there and (own := missing.intersection(contents.blob_ids)):
                found[pack] = own
                missing -= own
        return found

    def _scan_new(self, blob_ids: Iterable[str], known: Collection[str]) -> None:
        new = [blob_id for blob_id in blob_ids if blob_id not in known]
        self._store([blob_id for blob_id in new if blob_id not in self._git.drafts])
        self._hold(self._read([blob_id for blob_id in new if blob_id in self._git.drafts]))

    def _read(self, blob_ids: Sequence[str]) -> list[tuple[str, bytes]]:
        return [(blob_id, self._git.blob(blob_id)) for blob_id in blob_ids]

    def _store(self, blob_ids: Sequence[str]) -> None:
        size = min(max(len(blob_ids) // _PACKS_AT_FIRST + 1, _FEWEST_BLOBS), _MOST_BLOBS)
        first = self._read(blob_ids[:size])
        if len(first) == len(blob_ids) and sum(len(content) for _, content in first) < _BYTES_WORTH_STORING:
            self._hold(first)
            return
        others = (self._read(blob_ids[start : start + size]) for start in range(size, len(blob_ids), size))
        done = 0
        for contents, rows in on_every_core(_packed, chain([first], others)):
            pack = self._cache.retry_if_corrupt(partial(self._cache.put_pack, json.dumps(contents), rows))
            self.contents[pack], self._stored[pack] = contents, self._cache.generation
            done += len(contents.blob_ids)
            if len(blob_ids) > size:
                self._progress("scanning files", done, len(blob_ids))

    def _hold(self, batch: Sequence[tuple[str, bytes]]) -> None:
        if batch:
            pack = -1 - len(self._in_memory)
            self.contents[pack], self._in_memory[pack] = _scanned(batch)

    def bits(self, packs: Collection[int], words: Collection[bytes]) -> Iterable[tuple[int, bytes, int]]:
        """Each pack and word, with its bits there."""
        wanted = defaultdict(list)
        for word in words:
            wanted[_shelf_of(word)].append(word)

        def read_shelves() -> list[tuple[int, int, bytes]]:
            stored = [pack for pack in packs if pack not in self._in_memory and self._is_stored(pack)]
            return self._cache.shelves(stored, wanted)

        rows = self._cache.retry_if_corrupt(read_shelves)
        found = [(pack, word, _bits_on(lines, word)) for pack, shelf, lines in rows for word in wanted[shelf]]
        for pack in packs:
            if pack not in self._in_memory and not self._is_stored(pack):
                self._scan_again(pack)
            held = self._in_memory.get(pack, {})
            found += ((pack, word, held[word]) for word in words if word in held)
        return found

    def _scan_again(self, pack: int) -> None:
        """The cache was replaced in the middle of this run."""
        words = self._in_memory[pack] = {}
        for blob_id, start in zip(*self.contents[pack], strict=False):
            if blob_id in self._in_use[pack]:
                _scan(self._git.blob(blob_id), start, words)
