"""One side of a change, a commit or the index, read lazily."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, cast

from theseus_guard.area_map import AreaMap, InferredMap
from theseus_guard.model import Facts, Function, FunctionInFile, Import, Outline, PassingError, TheseusError, digest
from theseus_guard.repo.attributes import Marks, attribute_files
from theseus_guard.repo.cache import Cache
from theseus_guard.repo.git import Git
from theseus_guard.repo.index import FactIndex, Progress, blob_name
from theseus_guard.repo.scope import Kind, Scope
from theseus_guard.repo.word_packs import WordPacks
from theseus_guard.repo.words import Words
from theseus_guard.settings import Settings
from theseus_guard.source.languages import (
    FAMILIES,
    INCLUDE_SUFFIX,
    LANGUAGES,
    PARSED_SUFFIXES,
    UNPARSED_SUFFIXES,
    family_of,
    hides_its_language,
    language_of,
    suffix_of_include,
    suffix_of_script,
)
from theseus_guard.source.syntax.table import Language, Resolver, decode_utf8
from theseus_guard.source.words import ascii_words_in

_PATHS_WORTH_REMEMBERING = 200
_ANY_SOURCE = UNPARSED_SUFFIXES[0]  # no language's own conventions apply to it


class Store:
    """What all snapshots of one repository share."""

    def __init__(self, git: Git, cache: Cache, progress: Progress) -> None:
        self.git, self.cache = git, cache
        self.index = FactIndex(git, cache, progress)
        self.word_packs = WordPacks(git, cache, progress)
        self._about_drafts: dict[str, Any] = {}  # what `remember` does not write to the cache
        self.unvalidated: dict[str, str] = {}  # by blob: why its validator gave no answer in this run
        self.scope = lru_cache(maxsize=4)(Scope)
        self.area_map = lru_cache(maxsize=4)(AreaMap)
        self.suffix_by_content = lru_cache(maxsize=None)(self._suffix_by_content)
        self.outline = lru_cache(maxsize=32)(self._outline)

    def remember(self, topic: str, blob_id: str, compute: Callable[[bytes], object]) -> Any:
        """Gives what `compute` makes of a blob, as JSON data. It is worked out only once."""
        name = f"{topic}:{blob_id}"
        if blob_id not in self.git.drafts:
            return self.cache.remember(name, lambda: compute(self.git.blob(blob_id)))
        if name not in self._about_drafts:
            self._about_drafts[name] = json.loads(json.dumps(compute(self.git.blob(blob_id))))
        return self._about_drafts[name]

    def _suffix_by_content(self, blob_id: str, is_include: bool) -> str:
        if blob_id in self.git.drafts.deferred:
            return ""  # it was not loaded because it has no shebang
        try:
            content = self.git.blob(blob_id)
        except TheseusError:
            return ""  # what a partial clone leaves out is a compiled program far more often than a script
        return suffix_of_include(content) if is_include else suffix_of_script(content)

    def _outline(
        self, language: str, blob_id: str, include_tests: bool, broken: Sequence[tuple[int, int]] | None = None
    ) -> Outline:
        from theseus_guard.source.syntax.outline import read_outline

        return read_outline(LANGUAGES[language], self.git.blob(blob_id), include_tests, broken)


class Snapshot:
    def __init__(
        self,
        store: Store,
        commit: str | None,
        files: dict[str, str],
        settings: Settings,
        attributes: Mapping[str, str] | None = None,
    ) -> None:
        """`attributes` are the `.gitattributes` files that mark generated code, if those are not its own."""
        self.store = store
        self.commit = commit  # None for the index
        self.files = files  # path -> blob id
        self.settings = settings
        self.scope = store.scope(settings)
        self._attributes = attributes
        # For the head of a change: the base, and the path there of each changed file.
        self._before: tuple[Snapshot, Mapping[str, str]] | None = None
        self._words: dict[str, Words] = {}
        self._resolvers: dict[str, Resolver] = {}

    def content(self, path: str) -> bytes:
        return self.store.git.blob(self.files[path])

    def text(self, path: str) -> str:
        """Gives the file as its language reads it, which in Python depends on a coding line."""
        content = self.content(path)
        if self.is_readable(path):
            with suppress(ValueError, SyntaxError, LookupError):  # `problem` tells the user of these
                return self.language(path).decode(content)
        return decode_utf8(content)

    def sha256(self, path: str) -> str:
        """Hashes the whole file, however large it is."""
        from hashlib import sha256

        git, blob_id = self.store.git, self.files[path]
        return sha256(
            git.drafts[blob_id] if blob_id in git.drafts else git.run("cat-file", "blob", blob_id)
        ).hexdigest()

    def remember(self, topic: str, path: str, compute: Callable[[bytes], object]) -> Any:
        """Gives what `compute` makes of a file, as JSON data. It is worked out once for each blob."""
        return self.store.remember(topic, self.files[path], compute)

    def keep_sources_of(self, base: "Snapshot", old_paths: Mapping[str, str]) -> None:
        """Reads as source whatever was source in `base`, so that a change cannot exempt a file by marking it."""
        self._before = base, old_paths

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.store, attribute_files(self.files) if self._attributes is None else self._attributes)

    @cached_property
    def marked_files(self) -> set[str]:
        """The files that `.gitattributes` marks as generated or vendored, be the mark new or old."""
        return self.marks.among(self.files)

    @cached_property
    def _marked(self) -> set[str]:
        """The files that such a mark exempts."""
        if self._before is None:
            return self.marked_files
        base, old_paths = self._before
        return {path for path in self.marked_files if not base.in_scope(old_paths.get(path, path))}

    def is_marked_generated(self, path: str) -> bool:
        return path in (self._marked if path in self.files else self.marks.among([path]))

    def has_new_header(self, path: str) -> bool:
        """Tells whether a file that was source before the change now says that it is generated."""
        if self._before is None:
            return False
        base, old_paths = self._before
        if path not in old_paths or not self.store.index.facts(self._usual_name(path)).generated:
            return False
        return base.is_source(old_paths[path])

    def in_scope(self, path: str) -> bool:
        """Tells whether a file is source in any language, as far as its path can tell."""
        return path in self.files and self._kind(path) == "source" and path not in self._marked

    def _kind(self, path: str) -> Kind:
        suffix = self._suffixed(path)[len(path) :]
        return self.scope.kind_of_script(path, suffix) if suffix else self.scope.kind(path)

    def _suffixed(self, path: str) -> str:
        """Adds the suffix of its language to a path that does not tell it, as that of a script with a shebang."""
        if not hides_its_language(path) or path not in self.files:
            return path
        if self.scope.kind_of_script(path, _ANY_SOURCE) != "source":
            return path  # spares reading fixtures
        return path + self.store.suffix_by_content(self.files[path], path.endswith(INCLUDE_SUFFIX))

    def is_readable(self, path: str) -> bool:
        """Tells whether a file is here and in a language that we read, be it in scope or not."""
        return path in self.files and self._suffixed(path).endswith(PARSED_SUFFIXES)

    def is_parsed(self, path: str) -> bool:
        """Tells whether a file is in scope and in a language that we read, without looking at its header."""
        if path.endswith(PARSED_SUFFIXES):  # the usual case, which a warm check asks of every file
            return path in self.files and self.scope.kind(path) == "source" and path not in self._marked
        return self.is_readable(path) and self.in_scope(path)

    def is_test_module(self, path: str) -> bool:
        """Tells whether a file is left out as a test because another file declares it one."""
        is_declared_a_test = self.language(path).is_test_module
        return is_declared_a_test is not None and not self.settings.include_tests and is_declared_a_test(self, path)

    def is_source(self, path: str) -> bool:
        """Tells whether a file is in scope, in a language that we parse, and has no header of generated code."""
        return self.is_parsed(path) and not self.facts(path).generated and not self.is_test_module(path)

    @cached_property
    def candidates(self) -> list[str]:
        """The files that are source as far as their paths can tell. None of them is read for this."""
        found = {path for family in FAMILIES for path in self._candidates_in(family)}
        return list(filter(found.__contains__, self.files))

    @cached_property
    def sources(self) -> list[str]:
        self.prepare(self.candidates)
        return sorted(filter(self.is_source, self.candidates))

    def language(self, path: str) -> Language:
        return cast(Language, language_of(path) or language_of(self._suffixed(path)))

    def family(self, path: str) -> str:
        return family_of(path) or family_of(self._suffixed(path))

    def _usual_name(self, path: str) -> str:
        return blob_name(self.language(path).name, self.files[path])

    def _blob_name(self, path: str) -> str:
        return blob_name(self.language(path).name, self.files[path], despite_header=self.has_new_header(path))

    def prepare(self, paths: Iterable[str]) -> None:
        """Reads these files now, on every core, instead of one by one when they are asked for."""
        self.store.index.prepare(list(map(self._usual_name, paths)))

    def facts(self, path: str) -> Facts:
        return self.store.index.facts(self._blob_name(path))

    def outline(self, path: str) -> Outline:
        return self.store.outline(self.language(path).name, self.files[path], self.settings.include_tests)

    def outline_with_every_comment(self, path: str) -> Outline:
        """Also holds the lines that have no syntax tree, whose tokens are good only for finding a comment's code."""
        language, broken = self.language(path), tuple(self.broken_lines(path))
        if not (broken or language.markup or language.prepare):
            return self.outline(path)  # the same, and perhaps read already
        return self.store.outline(language.name, self.files[path], self.settings.include_tests, broken)

    def functions(self, path: str) -> list[Function]:
        return [function for function in self.facts(path).functions if self.settings.include_tests or not function.test]

    def bodies(self, paths: Iterable[str]) -> Iterator[FunctionInFile]:
        """Gives the named functions of these files."""
        for path in paths:
            yield from self._in_file(path, self.facts(path).functions)

    def callbacks(self, paths: Iterable[str]) -> Iterator[FunctionInFile]:
        """Gives the anonymous functions of these files that stand outside any other function."""
        for path in paths:
            yield from self._in_file(path, self.facts(path).callbacks)

    def _in_file(self, path: str, functions: Iterable[Function]) -> Iterator[FunctionInFile]:
        family = self.family(path)
        for function in functions:
            if function.body and (self.settings.include_tests or not function.test):
                yield FunctionInFile(path, function, function.body, family)

    def imports(self, path: str) -> Sequence[Import]:
        return self.facts(path).imports

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        language = self.language(importer)
        if language.family not in self._resolvers:
            self._resolvers[language.family] = language.resolver(self)
        return self._resolvers[language.family].resolve(importer, written)

    def problem(self, path: str) -> str:
        """Says why a file cannot be fully read. The answer is empty if it can."""
        facts, validate = self.facts(path), self.language(path).validate
        if facts.error_line and validate:
            return self._validity(path, validate)
        if facts.is_unclosed:
            return f"a string or comment that opens at line {facts.error_line} is never closed"
        return f"it has a syntax error at line {facts.error_line}" if facts.error_line else facts.refusal

    def _validity(self, path: str, validate: Callable[[bytes], str]) -> str:
        unknown, blob_id = self.store.unvalidated, self.files[path]
        if blob_id not in unknown:
            try:
                return str(self.remember("validity", path, validate))
            except PassingError as error:
                unknown[blob_id] = f"it may have a syntax error at line {self.facts(path).error_line}; {error}"
        return unknown[blob_id]

    def broken_lines(self, path: str) -> Sequence[tuple[int, int]]:
        """Gives the first and last line of each part of a file that cannot be trusted."""
        if not self.problem(path):
            return ()
        return self.facts(path).broken or [(1, sys.maxsize)]

    @cached_property
    def problems(self) -> dict[str, str]:
        return {path: problem for path in self.sources if (problem := self.problem(path))}

    @cached_property
    def _paths_by_family(self) -> Mapping[str, list[str]]:
        """Groups the paths by their suffixes alone. Those that tell no language are under the empty name."""
        paths = defaultdict(list)
        for path in self.files:
            paths[family_of(path)].append(path)
        return paths

    def _candidates_in(self, family: str) -> dict[str, str]:
        """Gives the blob id of each. Most changes are in one family, and then no other language is loaded."""
        left_out = self._left_out_among(self._paths_by_family[family])
        paths = [path for path in self._paths_by_family[family] if path not in left_out]
        paths += (path for path in self._told_by_content if self.family(path) == family and self.in_scope(path))
        return {path: self.files[path] for path in paths if path not in self._marked}

    def _left_out_among(self, paths: Sequence[str]) -> set[str]:
        """Gives those that are not source by their paths. It is remembered, since most changes add no file."""

        def classify() -> list[str]:
            return [path for path in paths if self.scope.kind(path) != "source"]

        if len(paths) < _PATHS_WORTH_REMEMBERING:
            return set(classify())
        name = digest(self.settings.exclude, self.settings.include_tests, *paths, size=16)
        return set(cast(list[str], self.store.cache.remember(f"left out:{name}", classify)))

    @cached_property
    def _told_by_content(self) -> list[str]:
        return list(filter(hides_its_language, self._paths_by_family[""]))

    def words(self, family: str) -> Words:
        """Gives the word index of the files in scope that are written in one family of languages."""
        if family not in self._words:
            self._words[family] = Words(self.store.word_packs, self._candidates_in(family))
        return self._words[family]

    def mentioning(self, family: str, text: str) -> list[str]:
        """The files in scope that hold every word of `text`."""
        return self.words(family).with_all(ascii_words_in(text))

    def holding_among(self, keys: Collection[int], paths: Iterable[str]) -> list[str]:
        paths = list(paths)
        self.prepare(paths if keys else ())
        names = {path: self._blob_name(path) for path in paths}
        found = self.store.index.holding(keys, set(names.values())) if keys and names else ()
        return sorted(path for path, name in names.items() if name in found and not self.is_test_module(path))

    def map_of(self, settings: Settings) -> AreaMap:
        return self.store.area_map(settings.areas)

    @cached_property
    def area_map(self) -> AreaMap:
        return self.map_of(self.settings) if self.settings.areas else InferredMap(self.candidates)
