"""Names the few files in which a twin could be. It asks the index of words, and parses nothing.

A rule looks only there and in the changed files, whatever the cache holds, so a cold run and a warm one agree.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cache

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.words import Words
from theseus_guard.rules.copies.terms import identifiers_of
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.syntax.fingerprint import copy_keys
from theseus_guard.source.words import ascii_words_in, parts_of

_WINDOW = 120  # tokens that are looked for at a time, so that a paste is not lost among the words around it
_FILES_PER_WINDOW = 5
_SHARE_OF_WORDS = 0.4  # of a window, by rarity, that a file must hold close together
_FILES_AT_A_TIME = 20


def windows_of(stretch: range) -> list[range]:
    """Cuts a stretch of tokens into overlapping parts of about one size."""
    starts = range(stretch.start, max(stretch.start + 1, stretch.stop - _WINDOW // 2), _WINDOW * 3 // 4)
    return [range(start, start + _WINDOW) for start in starts[:-1]] + [range(starts[-1], stretch.stop)]


def _indexed(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(ascii_words_in(" ".join(texts)))


def _spellings(body: Body) -> dict[str, str]:
    """Gives the text of each identifier, local and short string of a body, by its code."""
    spellings = c.words_by_code(body.vocabulary)
    for word in body.vocabulary.split("\n"):
        if word.startswith('"'):
            spellings[c.code_of(word.encode())] = word[1:]
    for name in body.local_names.split():
        spellings[c.local_code(name.encode())] = name
    return spellings


class CandidateFiles:
    """Searches the files of a snapshot, apart from some that the caller has read already."""

    def __init__(self, snapshot: Snapshot, besides: Collection[str]) -> None:
        self._snapshot, self._besides = snapshot, besides
        self._index = cache(self._open_index)
        self._same_body: dict[Hashable, list[str]] = {}

    def _open_index(self, family: str) -> Words:
        return self._snapshot.words(family).without(self._besides)

    def with_the_same_body(self, one: FunctionInFile) -> list[str]:
        """Lists the files that hold this body, apart from its names and values. This parses those that might."""
        key = one.body.prints.renamed, one.body.as_written
        if key not in self._same_body:
            found: list[str] = []
            for batch in self._with_every_word(one):
                holders = self._snapshot.holding_among(copy_keys(one.body), batch)
                if not holders:
                    break
                found += holders
            self._same_body[key] = found
        return self._same_body[key]

    def _with_every_word(self, one: FunctionInFile) -> Iterator[list[str]]:
        """A duplicate has every callee, member and global of the body, but perhaps not the function's own name.

        Plain arithmetic has no such words, and so fits every file. Then those with most of its other text come first.
        """
        index = self._index(one.family)
        paths = index.with_all(_indexed(word for word in identifiers_of(one.body) if word != one.function.name))
        if len(paths) > _FILES_AT_A_TIME:
            paths = index.only(paths).with_most(self._all_words(one), one.path, 0, len(paths))
        for start in range(0, len(paths), _FILES_AT_A_TIME):
            yield paths[start : start + _FILES_AT_A_TIME]

    def _all_words(self, one: FunctionInFile) -> frozenset[str]:
        lines = self._snapshot.text(one.path).split("\n")[one.function.line - 1 : one.function.end_line]
        return _indexed([*lines, one.body.vocabulary, one.body.local_names])

    def with_similar_code(self, one: FunctionInFile, windows: Iterable[range]) -> set[str]:
        """Lists the files that have most of the rarest words of each window close together."""
        index, spellings = self._index(one.family), _spellings(one.body)
        index.load(_indexed(spellings.values()))
        found: set[str] = set()
        for window in windows:
            codes = set(one.body.codes[window.start : window.stop])
            words = _indexed(spellings.get(code, "") for code in codes)
            found.update(index.with_most(words, one.path, _SHARE_OF_WORDS, _FILES_PER_WINDOW))
        return found

    def with_the_text(self, path: str, texts: Iterable[str]) -> list[str]:
        """Lists the files that have most of the rarest words of some text from the file at `path`."""
        index = self._index(self._snapshot.family(path))
        return index.with_most(_indexed(texts), path, _SHARE_OF_WORDS, _FILES_PER_WINDOW)

    def with_the_same_name(self, one: FunctionInFile) -> list[str]:
        """Lists the files that mention the function's name, unless so many do that it must be a common word."""
        name = one.function.name.strip("_")
        spellings = _indexed([name, f"_{name}", "_".join(parts_of(name))])
        return self._index(one.family).with_any(spellings, limit=2 * _FILES_PER_WINDOW)


def functions_in(snapshot: Snapshot, paths: Iterable[str]) -> list[FunctionInFile]:
    """Parses these files if need be, and gives their functions, the anonymous ones too."""
    wanted = sorted(set(paths))
    snapshot.prepare(wanted)
    sources = list(filter(snapshot.is_source, wanted))
    return [*snapshot.bodies(sources), *snapshot.callbacks(sources)]
