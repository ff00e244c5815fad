"""TypeScript projects: which one a file belongs to, and its options after `extends`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from theseus_guard.source.languages.javascript.manifests import Manifests, matches, split
from theseus_guard.source.manifests import strings_in, table
from theseus_guard.source.syntax.table import folders_above, joined

OPTIONS = ("baseUrl", "paths", "rootDir", "rootDirs", "outDir", "declarationDir")
FILE_LISTS = ("files", "include", "exclude")
_MAIN_CONFIGS = ("tsconfig.json", "jsconfig.json")
_CONFIG_DIR = "${configDir}"
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@lru_cache(maxsize=1024)
def _glob(pattern: str) -> re.Pattern[str]:
    """A pattern that names a folder takes in all that is below it."""
    pieces = (_WILDCARDS.get(piece, re.escape(piece)) for piece in re.split(r"(\*\*/?|[*?])", pattern))
    return re.compile("".join(pieces) + "(?:/|$)" if pattern else "")


class Project(NamedTuple):
    folder: str = ""
    settings: Mapping[str, tuple[Any, str]] = {}  # each value with the folder of the config that gives it

    def _placed(self, path: str, origin: str) -> str:
        if path.startswith(_CONFIG_DIR):
            return joined(self.folder, "." + path.removeprefix(_CONFIG_DIR))
        return joined(origin, path)

    def places(self, key: str) -> list[str]:
        value, origin = self.settings.get(key, (None, ""))
        return [self._placed(path, origin) for path in strings_in(value)]

    @property
    def paths(self) -> dict[str, Any]:
        value = self.settings.get("paths", (None, ""))[0]
        return value if isinstance(value, dict) else {}

    def aliased(self, name: str) -> list[str]:
        root = [*self.places("baseUrl"), self.settings.get("paths", (None, ""))[1]][0]
        return [self._placed(target, root) for target in matches(self.paths, name)]

    def includes(self, path: str) -> bool:
        lists_its_files = "files" in self.settings or "include" in self.settings
        included = self.places("include") if lists_its_files else [self.folder]
        taken, left_out = (any(_glob(one).match(path) for one in side) for side in (included, self.places("exclude")))
        return path in self.places("files") or (taken and not left_out)

    def sources_of(self, built: str) -> Iterator[str]:
        """Without `rootDir` the compiler takes the folder that all inputs share, so each likely one is given."""
        for output in (*self.places("outDir"), *self.places("declarationDir")):
            if output != self.folder and f"{built}/".startswith(f"{output}/"):
                inputs = [re.sub(r"/?[^/]*[*?].*", "", pattern) for pattern in self.places("include")]
                inputs += map(posixpath.dirname, self.places("files"))
                rest = re.sub(r"\.d\.([cm]?)ts$", r".\1js", built[len(output) + 1 :])
                roots = self.places("rootDir") or [*inputs, self.folder, joined(self.folder, "src")]
                yield from (joined(root, rest) for root in roots)


class Projects:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests
        self._projects: dict[str, Project] = {}

    @cached_property
    def _configs(self) -> dict[str, list[str]]:
        """Those of each folder, the main one first."""
        found = defaultdict(list)
        for path in sorted(path for path in self._manifests.tree.files if "sconfig" in path):
            folder, name = posixpath.split(path)
            if re.fullmatch(r"[tj]sconfig.*\.json", name):
                found[folder].append(path)
        return {
            folder: sorted(paths, key=lambda path: (len(path), "jsconfig" in path)) for folder, paths in found.items()
        }

    def _read(self, config: str) -> Project:
        if config not in self._projects:
            self._projects[config] = Project()  # stops a cycle of `extends`
            data, folder = self._manifests.json(config), posixpath.dirname(config)
            settings: dict[str, tuple[Any, str]] = {}
            for name in strings_in(data.get("extends")):
                settings |= self._read(self._named(name, folder)).settings
            for rows, keys in ((table(data, "compilerOptions"), OPTIONS), (data, FILE_LISTS)):
                settings |= {key: (rows[key], folder) for key in keys if key in rows}
            self._projects[config] = Project(folder, settings)
        return self._projects[config]

    def _named(self, name: str, folder: str) -> str:
        package, inside = split(name)
        is_package = not name.startswith(".") and package in self._manifests.packages
        path = joined(self._manifests.packages[package], inside) if is_package else joined(folder, name)
        candidates = (path, f"{path}.json", joined(path, "tsconfig.json"))
        return next((candidate for candidate in candidates if candidate in self._manifests.tree.files), path)

    def _referenced(self, config: str) -> list[str]:
        """Directly or not, in order."""
        found = [config]
        for holder in found:
            names = strings_in(self._manifests.json(holder).get("references"))
            named = dict.fromkeys(self._named(name, posixpath.dirname(holder)) for name in names)
            found += [path for path in named if path not in found and path in self._manifests.tree.files]
        return found[1:]

    def of(self, importer: str) -> Project:
        """As an editor finds it: the nearest config that includes the file, or the project that it refers to."""
        nearest = None
        for folder in folders_above(importer):
            configs = self._configs.get(folder, [])
            if not configs or posixpath.basename(configs[0]) not in _MAIN_CONFIGS:
                continue
            main = self._read(configs[0])
            nearest = nearest or main
            projects = list(map(self._read, (*self._referenced(configs[0]), *configs)))
            # JavaScript that no pattern takes in is bundled with the TypeScript beside it.
            spellings = (importer, posixpath.splitext(importer)[0] + ".ts")
            if project := next((one for path in spellings for one in projects if one.includes(path)), None):
                # A bundler goes by the nearest config's aliases, where the project has none.
                return project if project.paths or not nearest.paths else nearest
            if main.paths:
                break
        return nearest or Project()

    def sources_of(self, built: str) -> Iterator[str]:
        """The files from which the compiler would make this one."""
        for folder in folders_above(built.lstrip("/")):
            for config in self._configs.get(folder, ()):
                yield from self._read(config).sources_of(built)
