"""Which files are source, by path: the conventions of each language, the settings and `.gitattributes`."""

import re
from typing import Literal

from theseus_guard import patterns
from theseus_guard.settings import Settings
from theseus_guard.source.languages import LANGUAGES, UNPARSED_SUFFIXES, language_of
from theseus_guard.source.syntax.table import Language

Kind = Literal["source", "test", "excluded", "other"]

_TEST_FOLDERS = (
    r"(^|/)(tests?|__tests__|(test|testing)[_-]?(utils?|helpers?|support|fixtures|data)|test(Utils?|Helpers?)"
    r"|(unit|integration|e2e|smoke|functional|acceptance)[_-]tests)/"
)
_EXCLUDED_FOLDERS = (
    r"^(docs|examples)/|(^|/)(migrations|_?vendor(ed)?|third[_-]party|node_modules|bower_components|site-packages"
    r"|\.venv|generated|__generated__)/"
)


class Scope:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pieces: dict[tuple[str, str], Kind] = {}
        self._kinds: dict[str, Kind] = {}

    def kind(self, path: str) -> Kind:
        """Classifies a file by its path. Unparsed languages have source too; "other" is all that is not code."""
        kind = self._kinds.get(path)
        if kind is None:
            kind = self._kinds[path] = self._classify(path)
        return kind

    def kind_of_script(self, path: str, suffix: str) -> Kind:
        """Classifies a script as if it had the suffix of its shebang, and also without it, as `gradlew` is named."""
        kind = self._classify(path, suffix)
        return self._classify(path, suffix, named=suffix) if kind == "source" else kind

    def is_test(self, path: str) -> bool:
        """Tells whether a file is test code, a test's snapshot, or a fixture in a folder of tests."""
        if self.kind(path) != "other":
            return self.kind(path) == "test"
        # Jest, Vitest, Playwright and insta keep snapshots beside the source.
        if re.search(r"(^|/)(__(\w+_)?snapshots__/|snapshots/.*\.snap$)|\.(test|spec)\.\w+(-snapshots/|\.snap$)", path):
            return True
        return any(
            self._by_convention(language, path[: path.rfind("/") + 1]) == "test" for language in LANGUAGES.values()
        )

    def _classify(self, path: str, suffix: str = "", named: str = "") -> Kind:
        language = language_of(path + suffix)
        if language is None and not (path + suffix).endswith(UNPARSED_SUFFIXES):
            return "other"
        is_excluded = patterns.last_match(self._settings.exclude, path)
        if is_excluded is not None:
            return "excluded" if is_excluded else "source"
        cut = path.rfind("/") + 1
        by_folder = self._by_convention(language, path[:cut])
        if by_folder != "source" or (language and language.source_paths and re.search(language.source_paths, path)):
            return by_folder
        return self._by_convention(language, "/" + path[cut:] + named)

    def _by_convention(self, language: Language | None, piece: str) -> Kind:
        """Folders and file names are judged apart, since most of them repeat."""
        key = (language.name if language else "", piece)
        if key not in self._pieces:
            self._pieces[key] = self._convention(language, piece)
        return self._pieces[key]

    def _convention(self, language: Language | None, piece: str) -> Kind:
        if language and language.source_paths and (root := re.search(language.source_paths, piece)):
            piece = piece[: root.start() + 1]
        is_folder = piece.endswith("/")
        if is_folder and re.search(_EXCLUDED_FOLDERS, piece):
            return "excluded"
        if language and re.search(language.generated_paths, piece):
            return "excluded"
        if self._settings.include_tests:
            return "source"
        if is_folder and re.search(_TEST_FOLDERS, piece):
            return "test"
        return "test" if language and re.search(language.test_paths, piece) else "source"
