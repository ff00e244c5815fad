"""The files of one snapshot, read closely and only when a mend needs them."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache, partial

from theseus_guard.model import Import, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.knots import edges_of
from theseus_guard.source.definitions import read_module
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.excerpts import Excerpt
from theseus_guard.source.definitions.module import Module
from theseus_guard.source.languages.import_lines import import_source, loaded_with

_MODULES_KEPT = 64  # each holds a syntax tree


class Reading:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.module = lru_cache(maxsize=_MODULES_KEPT)(self._module)
        self.function_around = lru_cache(maxsize=_MODULES_KEPT)(self._function_around)
        self.excerpt = lru_cache(maxsize=_MODULES_KEPT)(self._excerpt)
        self.text = cache(snapshot.text)
        self.import_source = cache(partial(import_source, snapshot))
        self.imported_by = cache(self._imported_by)
        self.users_of = cache(self._users_of)
        self.loaded_by = cache(self._loaded_by)

    def _module(self, path: str) -> Module:
        return read_module(self.snapshot.language(path), path, self.snapshot.content(path))

    def _function_around(self, place: Place) -> Definition | None:
        return self.module(place.path).function_around(place)

    def _excerpt(self, place: Place) -> Excerpt:
        return Excerpt(self.module(place.path), self.function_around(place), place.lines)

    def can_read(self, path: str) -> bool:
        return self.snapshot.is_readable(path) and not self.snapshot.facts(path).refusal

    def _imported_by(self, path: str) -> list[str]:
        """Gives the files that this one imports as it is loaded."""
        if not self.snapshot.is_parsed(path):
            return []
        return [edge.target for edge in edges_of(self.snapshot, path)[0] if not edge.deferred and not edge.type_only]

    def _loaded_by(self, *paths: str) -> set[str]:
        """Gives these files and all that loading them loads."""
        loaded, newest = set(paths), set(paths)
        while newest:
            self.snapshot.prepare(filter(self.snapshot.is_parsed, newest))
            newest = {file for path in newest for file in self._loaded_directly(path)} - loaded
            loaded |= newest
        return loaded

    def _loaded_directly(self, path: str) -> Iterable[str]:
        imported = self.imported_by(path)
        loaded = set(imported)
        for target in {target.rpartition("/")[0]: target for target in imported}.values():
            loaded.update(loaded_with(self.snapshot, path, target))
        return loaded

    def source_of(self, path: str, written: Import) -> str:
        """Gives the file that an import names, or the package as it is written."""
        files = self.snapshot.resolve(path, written)
        if files:
            return files[0]
        return f"{path}:{written.target}" if files is None or written.target.startswith(".") else written.target

    @cached_property
    def file_names(self) -> Counter[str]:
        """Counts the source files with each name, less its suffix."""
        return Counter(path.rpartition("/")[2].partition(".")[0] for path in self.snapshot.candidates)

    @cached_property
    def _other_texts(self) -> dict[str, str]:
        """Gives the text of the tests and other code that the word index leaves out."""
        snapshot = self.snapshot
        paths = [path for path in snapshot.files if snapshot.is_readable(path) and not snapshot.is_parsed(path)]
        return {path: snapshot.text(path) for path in paths}

    def _users_of(self, family: str, name: str) -> list[tuple[str, bool]]:
        """Gives each file that holds this name, and whether it has a top-level function of that name."""
        paths = filter(self.can_read, self.mentioning(family, name))
        return [(path, any(one.qualified == name for one in self.snapshot.facts(path).functions)) for path in paths]

    def mentioning(self, family: str, word: str) -> list[str]:
        """Gives every file of a family of languages that holds the word, be it a test or excluded."""
        others = [path for path, text in self._other_texts.items() if word in text]
        return [
            *self.snapshot.mentioning(family, word),
            *(one for one in others if self.snapshot.family(one) == family),
        ]
