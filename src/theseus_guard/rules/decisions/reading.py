"""What the census reads from each blob, cached like the facts of the gate."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from theseus_guard.repo.index import Extractor, blob_name
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.detectors.fields import Access, read_accesses
from theseus_guard.rules.decisions.detectors.mentions import read_mentions
from theseus_guard.rules.decisions.detectors.stream import Mention

T = TypeVar("T")


def _mentions_from_json(rows: list[Any]) -> list[Mention]:
    return [Mention(detector, tuple(terms), *rest) for detector, terms, *rest in rows]


def _accesses_from_json(rows: list[Any]) -> list[Access]:
    return list(map(Access._make, rows))


def _read(
    snapshot: Snapshot, paths: Iterable[str], topic: str, read: Callable[..., T], revive: Callable[[Any], T]
) -> dict[str, T]:
    with_tests = snapshot.settings.include_tests
    prefix = f"{topic}+tests:" if with_tests else f"{topic}:"
    extractor = Extractor(prefix, f"finding {topic}", partial(read, include_tests=with_tests), revive)
    index = snapshot.store.index.of(extractor)
    names = {path: blob_name(snapshot.language(path).name, snapshot.files[path]) for path in paths}
    index.prepare(names.values())
    return {path: index.facts(name) for path, name in names.items()}


def mentions_in(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, list[Mention]]:
    return _read(snapshot, paths, "decisions", read_mentions, _mentions_from_json)


def accesses_in(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, list[Access]]:
    return _read(snapshot, paths, "fields", read_accesses, _accesses_from_json)
