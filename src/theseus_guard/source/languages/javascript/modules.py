"""Resolves a JavaScript or TypeScript specifier as Node, the TypeScript compiler and a bundler do."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from theseus_guard.model import Import
from theseus_guard.source.languages.javascript.bundlers import CONFIGS, aliases_in
from theseus_guard.source.languages.javascript.manifests import Manifests, matches, split
from theseus_guard.source.languages.javascript.projects import FILE_LISTS, OPTIONS, Projects
from theseus_guard.source.manifests import read_json, strings_in, table
from theseus_guard.source.syntax.absent import Absences
from theseus_guard.source.syntax.table import Tree, folders_above, joined

_EXTENSIONS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue", ".svelte")
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".d.ts", ".jsx"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_ASSETS = frozenset(
    "css scss sass less styl pcss svg png jpg jpeg gif webp avif ico bmp woff woff2 ttf otf eot mp3 mp4 wav ogg webm "
    "json json5 yaml yml toml csv txt md mdx html xml pdf wasm node graphql gql glsl frag vert sql po".split()
)
_WORKSPACE_FILES = ("pnpm-workspace.yaml", "lerna.json", "rush.json")
_BUILT_IN = frozenset("assert buffer crypto events fs http https net os path process stream url util zlib".split())
_ENTRY_FIELDS = ("source", "module", "main", "types")
# Where frameworks put these, from the package's folder, when the config that says so is made by the build.
_USUAL_ALIASES = {"@": ("src", "app", ""), "~": ("src", "app", ""), "@@": ("",), "~~": ("",), "$lib": ("src/lib",)}
_MADE_BY_A_FRAMEWORK = r"/\$types(\.js)?$|(^|/)\+types/"


class _Search(NamedTuple):
    places: list[str]
    ours: bool  # whether it would be odd to find nothing there
    may_be_built: bool = True  # a workspace package has source, even though its entry point is built


def layout(file_name: str, text: str) -> object:
    if not file_name.endswith(".json"):
        return aliases_in(file_name, text)
    data = read_json(text)
    fields = ["name", "exports", "imports", "extends", "references", *_ENTRY_FIELDS]
    if "name" not in data:  # in a package, `files` is what gets published
        fields += FILE_LISTS
    return [*map(data.get, fields), *map(table(data, "compilerOptions").get, OPTIONS)]


class ModuleResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._manifests = Manifests(tree)
        self._projects = Projects(self._manifests)
        self._absences = Absences(tree)
        self._project_of = cache(self._projects.of)
        self._bundler_aliases = cache(self._read_bundler_aliases)
        self._file = cache(self._find_file)

    def _find_file(self, path: str) -> str | None:
        """Build output stands for its source, even where it is committed."""
        for place in (*self._projects.sources_of(path), path):
            stem, extension = posixpath.splitext(place)
            candidates = [
                place,
                *(stem + source for source in _COMPILED_FROM.get(extension, ())),
                *(place + extension for extension in _EXTENSIONS),
                *(posixpath.join(place, "index" + extension) for extension in _EXTENSIONS),
            ]
            if found := next((candidate for candidate in candidates if candidate in self._tree.files), None):
                return found
        return None

    def _read_bundler_aliases(self, folder: str) -> list[tuple[str, str, str]]:
        """Each name and target, with the folder of the nearest configs."""
        names = [name for name in CONFIGS if joined(folder, name) in self._tree.files]
        if not names:
            return self._bundler_aliases(posixpath.dirname(folder)) if folder else []
        aliases = []
        for name in names:
            for alias, target in aliases_in(name, self._tree.text(joined(folder, name))).items():
                aliases.append((alias, target, folder))
        return aliases

    def _in_package(self, folder: str, inside: str) -> Iterator[str]:
        manifest = self._manifests.json(joined(folder, "package.json"))
        exports = manifest.get("exports")
        by_subpath = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        targets = list(matches(table(manifest, "exports") if by_subpath else {".": exports}, f"./{inside}".rstrip("/")))
        if not inside:
            targets += strings_in([manifest.get(field) for field in _ENTRY_FIELDS])
        yield from (joined(folder, target) for target in [*targets, inside])
        yield from (_usual_source(folder, target) for target in [*targets, inside])

    def _version_wanted(self, importer: str, package: str) -> str:
        for folder in folders_above(importer):
            manifest = self._manifests.json(joined(folder, "package.json"))
            for kind in ("dependencies", "devDependencies", "peerDependencies"):
                if package in table(manifest, kind):
                    return str(manifest[kind][package])
        return ""

    def _is_installed(self, importer: str, package: str) -> bool:
        """It comes with Node, or from a registry, although a folder here has a package of the same name."""
        has_workspaces = "workspaces" in self._manifests.json("package.json") or bool(
            self._manifests.nearest(importer, *_WORKSPACE_FILES)
        )
        is_pinned = bool(re.match(r"[\^~>=]*\d", self._version_wanted(importer, package)))
        return package in _BUILT_IN or (is_pinned and not has_workspaces)

    def _relative(self, importer: str, name: str) -> _Search:
        path = joined(posixpath.dirname(importer), name)
        entry = self._manifests.json(joined(path, "package.json")).get("main")
        places = [*(joined(path, main) for main in strings_in(entry))]
        places.append(joined(path, "index") if name.endswith(("/", ".")) else path)
        roots = self._project_of(importer).places("rootDirs")
        inside = [
            posixpath.relpath(path or ".", root or ".") for root in roots if path.startswith(f"{root}/".lstrip("/"))
        ]
        return _Search([*places, *(joined(root, rest) for rest in inside for root in roots)], ours=True)

    def _by_bundler(self, importer: str, name: str) -> _Search | None:
        for alias, target, folder in self._bundler_aliases(posixpath.dirname(importer)):
            if f"{name}/".startswith(f"{alias}/"):
                target += name[len(alias) :]
                return _Search([joined(folder, target)], True) if target[:1] == "." else self._package(importer, target)
        return None

    def _by_own_package(self, importer: str, name: str) -> _Search | None:
        """Its `imports`, or the aliases that frameworks set up."""
        first, _, rest = name.partition("/")
        if first and first not in _USUAL_ALIASES and not first.startswith("#"):
            return None
        manifest = self._manifests.nearest(importer, "package.json") or ""
        folder = posixpath.dirname(manifest)
        if not first.startswith("#"):
            return _Search([joined(folder, root, rest) for root in _USUAL_ALIASES.get(first, ("",))], ours=True)
        targets = list(matches(table(self._manifests.json(manifest), "imports"), name))
        local = [target for target in targets if target.startswith(".")]
        if targets and not local:
            return self._package(importer, targets[0])
        places = [*(joined(folder, target) for target in local), *(_usual_source(folder, target) for target in local)]
        is_virtual = not local and self._manifests.nearest(importer, "nuxt.config.ts", "nuxt.config.js")
        return _Search(places, ours=not is_virtual)

    def _package(self, importer: str, name: str) -> _Search:
        package, inside = split(name)
        if package in self._manifests.packages and not self._is_installed(importer, package):
            return _Search(list(self._in_package(self._manifests.packages[package], inside)), True, may_be_built=False)
        return _Search([], ours=False)

    def _searches(self, importer: str, name: str) -> Iterator[_Search]:
        if re.match(r"\.\.?(/|$)", name):
            yield self._relative(importer, name)
            return
        project = self._project_of(importer)
        # A pattern such as `*` or `@*` fits third parties too.
        is_alias = any(matches({key: "." for key in project.paths if len(key) > 2 or key == "~*"}, name))
        yield _Search(project.aliased(name), is_alias and not self._version_wanted(importer, split(name)[0]))
        yield _Search([joined(root, name) for root in project.places("baseUrl")], ours=False)
        other = self._by_bundler(importer, name)
        # What the project says of an alias is all there is to it. Its usual place may hold another file.
        if other is None and (not is_alias or name.startswith("#")):
            other = self._by_own_package(importer, name)
        yield other or self._package(importer, name)

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        name = written.target.partition("?")[0]
        if not name:
            return None
        missed = []
        for search in self._searches(importer, name):
            # Under `baseUrl`, `import "redis"` in redis.ts still means the package.
            if found := next((file for file in map(self._file, search.places) if file and file != importer), None):
                return [found]
            missed += [search] if search.ours else []
        if (name.rpartition(".")[2].lower() in _ASSETS and "." in name) or re.search(_MADE_BY_A_FRAMEWORK, name):
            return []
        return None if any(map(self._is_missing, missed)) else []

    def _is_missing(self, search: _Search) -> bool:
        if any(map(self._file, search.places)):
            return False  # the file names itself
        spellings = [place + ending for place in search.places[:1] for ending in ("", ".ts", ".js", "/index.ts")]
        return not (search.may_be_built and self._absences.is_expected(*spellings))


def _usual_source(folder: str, target: str) -> str:
    """Where no config maps build output back, its source most likely has the same name under src/."""
    built = re.sub(r"^(\./)?((dist|build|lib|out|esm?|es\d+|cjs|types)/)*|(\.d)?\.[cm]?[jt]s$", "", target)
    return joined(folder, "src", built)
