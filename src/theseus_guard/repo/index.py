"""What is read from every blob: extracted once, on every core, and found again by key."""

import json
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

from theseus_guard.model import Body, BodyHashes, Data, Facts, Function, Import
from theseus_guard.repo.cache import Cache, Entry
from theseus_guard.repo.git import Git
from theseus_guard.repo.workers import on_every_core
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.syntax.facts import read_facts, search_keys

T = TypeVar("T")
U = TypeVar("U")
Progress = Callable[[str, int, int], None]
_Batch = list[tuple[str, bytes]]

_BODY = Function._fields.index("body")
_DESPITE_HEADER = "despite-header:"  # in a name: the blob is read although it says that it is generated
_BATCH_BYTES = 300_000
_SAVE_SECONDS = 0.5  # a run that is stopped loses no more than this


class Extractor(NamedTuple, Generic[T]):
    """One kind of fact. It is sent to other processes, so its functions must be ones that `pickle` can name."""

    prefix: str  # keeps its entries apart from those of other kinds
    task: str  # shown as progress
    read: Callable[..., T]  # takes a language and the content
    revive: Callable[[Any], T]  # from JSON data
    keys: Callable[[T], Collection[int]] | None = None


def blob_name(language: str, blob_id: str, despite_header: bool = False) -> str:
    """Names the facts of a blob. The same bytes have other facts in another language."""
    return f"{language}:{_DESPITE_HEADER if despite_header else ''}{blob_id}"


def _blob_id(name: str) -> str:
    return name.rpartition(":")[2]


def _extract(extractor: Extractor[T], batch: _Batch) -> list[Entry]:
    entries = []
    for name, content in batch:
        options = {"despite_header": True} if _DESPITE_HEADER in name else {}
        facts = extractor.read(LANGUAGES[name.partition(":")[0]], content, **options)
        keys = extractor.keys(facts) if extractor.keys else ()
        value = json.dumps(facts, ensure_ascii=False, separators=(",", ":"))
        entries.append(Entry(extractor.prefix + name, value, keys))
    return entries


def _revive_body(row: list[Any]) -> Body:
    tokens, statements, branches, prints, as_written, *rest = row
    return Body(tokens, statements, branches, BodyHashes(*prints), as_written and BodyHashes(*as_written), *rest)


def _revive_functions(rows: Iterable[list[Any]]) -> tuple[Function, ...]:
    for row in rows:
        row[_BODY] = row[_BODY] and _revive_body(row[_BODY])
    return tuple(map(Function._make, rows))


def _revive_facts(data: list[Any]) -> Facts:
    plain: Any = Facts._make(data)
    facts: Facts = plain._replace(
        functions=_revive_functions(plain.functions),
        imports=tuple(map(Import._make, plain.imports)),
        remarks=tuple(plain.remarks),
        broken=tuple(map(tuple, plain.broken)),
        callbacks=_revive_functions(plain.callbacks),
        data=tuple(Data._make([*row, tuple(entries)]) for *row, entries in plain.data),
    )
    return facts


class BlobIndex(Generic[T]):
    def __init__(self, git: Git, cache: Cache, progress: Progress, extractor: Extractor[T]) -> None:
        self._git, self._cache, self._progress, self._extractor = git, cache, progress, extractor
        self._drafts: dict[str, Entry] = {}  # of the working tree; an agent writes thousands, so they are kept apart
        self.facts = lru_cache(maxsize=8192)(self._load)

    def of(self, extractor: Extractor[U]) -> "BlobIndex[U]":
        """Another kind of fact, in the same cache."""
        return BlobIndex(self._git, self._cache, self._progress, extractor)

    def _load(self, name: str) -> T:
        stored_as = self._extractor.prefix + name

        def load() -> T:
            value = self._cache.get(stored_as)
            if value is None:
                self._extract_missing([name])
                value = self._drafts[stored_as].value if stored_as in self._drafts else self._cache.get(stored_as)
            return self._extractor.revive(json.loads(value or ""))

        return self._cache.retry_if_corrupt(load)

    def prepare(self, names: Collection[str]) -> None:
        self._cache.retry_if_corrupt(lambda: self._extract_missing(names))

    def holding(self, keys: Collection[int], among: Collection[str]) -> set[str]:
        def search() -> set[str]:
            self._extract_missing(among)
            names = {self._extractor.prefix + name: name for name in among}
            found = self._cache.holding(keys, [name for name in names if name not in self._drafts])
            wanted = set(keys)
            found.update(
                name for name in names if name in self._drafts and not wanted.isdisjoint(self._drafts[name].keys)
            )
            return {names[name] for name in found}

        return self._cache.retry_if_corrupt(search)

    def _extract_missing(self, names: Collection[str]) -> None:
        prefix = self._extractor.prefix
        lacking = self._cache.lacking({prefix + name: None for name in names}) if names else []
        missing = [name.removeprefix(prefix) for name in lacking if name not in self._drafts]
        drafts = [prefix + name for name in missing if self._is_draft(name)]
        if drafts:
            self._drafts.update((entry.name, entry) for entry in self._cache.drafts(drafts))
            missing = [name for name in missing if prefix + name not in self._drafts]
        if missing:
            self._extract(missing)

    def _is_draft(self, name: str) -> bool:
        return _blob_id(name) in self._git.drafts

    def _extract(self, missing: list[str]) -> None:
        unsaved: list[Entry] = []
        done, saved_at = 0, time.monotonic()
        for entries in on_every_core(partial(_extract, self._extractor), self._batches(missing)):
            if drafts := [entry for entry in entries if self._is_draft(entry.name)]:
                self._drafts.update((entry.name, entry) for entry in drafts)
                self._cache.put_drafts(drafts)
            unsaved += (entry for entry in entries if entry.name not in self._drafts)
            done += len(entries)
            if unsaved and (done == len(missing) or time.monotonic() > saved_at + _SAVE_SECONDS):
                self._cache.put(unsaved)
                unsaved, saved_at = [], time.monotonic()
            if len(entries) < len(missing):
                self._progress(self._extractor.task, done, len(missing))

    def _batches(self, names: Iterable[str]) -> Iterator[_Batch]:
        batch, size = [], 0
        for name in names:
            content = self._git.blob(_blob_id(name))
            batch.append((name, content))
            size += len(content)
            if size >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


class FactIndex(BlobIndex[Facts]):
    """The facts that every check needs."""

    def __init__(self, git: Git, cache: Cache, progress: Progress) -> None:
        super().__init__(git, cache, progress, Extractor("", "reading files", read_facts, _revive_facts, search_keys))
