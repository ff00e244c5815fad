"""The edits by which `theseus fix` replaces a copy, or the cause for which it declines. Nothing here writes a file."""

from collections.abc import Iterable
from typing import NamedTuple

from theseus_guard.model import Finding, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.mends.homes import Homes
from theseus_guard.rules.mends.reading import Reading
from theseus_guard.rules.mends.sameness import Proof, Side
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.editable import DeclinedError, EditableModule
from theseus_guard.source.definitions.replacing import replace_copy
from theseus_guard.source.languages.import_lines import loaded_with


class Copy(NamedTuple):
    """A function to replace, and its original. Both go by name, since an earlier fix may move their lines."""

    path: str
    name: str
    home: str
    original: str

    @classmethod
    def of(cls, finding: Finding, reading: Reading) -> "Copy | None":
        """Gives None unless the finding is on a whole function, and a call of its twin is the mend."""
        mend = finding.mend
        if mend is None or mend.kind not in ("call", "export") or mend.home != mend.twin.path:
            return None
        function = reading.function_around(finding.place)
        if function is None or not function.is_all_in(finding.place):
            return None
        return cls(finding.path, function.unit.qualified, mend.home, mend.twin.name)


class Fixer:
    def __init__(self, homes: Homes) -> None:
        self._homes, self._reading, self._snapshot = homes, homes.reading, homes.snapshot

    def can_fix(self, copy: Copy) -> bool:
        try:
            self.edited(copy)
        except DeclinedError:
            return False
        return True

    def edited(self, copy: Copy) -> list[EditableModule]:
        """Gives the files after the fix, or raises DeclinedError."""
        file, function = self._function(copy.path, copy.name)
        home, original = self._function(copy.home, copy.original)
        file.check_replaceable(function, home, original)
        self._check_sameness(Side(file, function), Side(home, original))
        self._check_callers(file, function, original)
        self._check_receivers(file, function, original)
        if copy.path == copy.home:
            return replace_copy(file, copy.name, home, copy.original, "", ())
        source = self._reading.import_source(copy.path, copy.home)
        if not source:
            raise DeclinedError(f"{copy.path} has no sure way to name {copy.home} in an import")
        if self._homes.obstacle(copy.path, copy.home):
            raise DeclinedError(f"after the other fixes, {copy.path} may not import {copy.home}")
        self._check_loading(file, copy.home)
        self._check_mocks(file, home, function)
        self._check_new_export(copy, home)
        taken = {name for text in self._texts_that_name(file) for name in file.names_taken_by(text)}
        return replace_copy(file, copy.name, home, copy.original, source, taken)

    def _function(self, path: str, name: str) -> tuple[EditableModule, Definition]:
        if not self._reading.can_read(path):
            raise DeclinedError(f"{path} cannot be read")
        module = self._reading.module(path)
        if not isinstance(module, EditableModule) or not module.language.is_editable:
            raise DeclinedError("fix edits only Python, JavaScript and TypeScript modules")
        if self._snapshot.facts(path).error_line:
            raise DeclinedError(f"{path} has a syntax error")
        function = module.top_level_function(name)
        if function is None or module.is_rebound(name):
            raise DeclinedError(f"{name} in {path} is not one plain function at the top of its file")
        return module, function

    def _check_sameness(self, here: Side, there: Side) -> None:
        proof, name = Proof(self._reading, here, there), here.function.name
        is_same = proof.has_same_code() and proof.shares_its_state()
        if not is_same or proof.names_that_differ():
            raise DeclinedError(f"{name} is no longer the same as {there.function.name}")
        if here.function.spelling.types != there.function.spelling.types:
            raise DeclinedError(f"only one of {name} and {there.function.name} has type annotations")

    def _check_callers(self, file: EditableModule, copy: Definition, original: Definition) -> None:
        if file.has_attributes(copy.name):
            raise DeclinedError(f"{file.path} uses an attribute of {copy.name}")
        renamed = {own for own, other in zip(copy.parameters, original.parameters, strict=True) if own != other}
        if not renamed or not file.has_keyword_arguments:
            return
        for path in self._possible_callers(file, copy.name):
            caller = self._reading.module(path)
            keywords = caller.keywords_passed_to(copy.name) if isinstance(caller, EditableModule) else None
            if keywords is None or keywords & renamed:
                name = min(renamed & (keywords or renamed))
                verb = "may pass" if keywords is None else "passes"
                raise DeclinedError(
                    f"{path} {verb} the argument {name} by name, and {original.name} calls it otherwise"
                )

    def _check_receivers(self, file: EditableModule, copy: Definition, original: Definition) -> None:
        """Python's registries of routes, commands and tools take a function's name and docstring as its own."""
        if not file.has_keyword_arguments or (copy.name, copy.docstrings) == (original.name, original.docstrings):
            return
        for path in self._possible_callers(file, copy.name):
            caller = self._reading.module(path)
            if isinstance(caller, EditableModule) and caller.passes_on(copy.name):
                raise DeclinedError(f"{path} passes {copy.name} on, and its name or docstring would change")

    def _possible_callers(self, file: EditableModule, name: str) -> list[str]:
        """A file with its own function of that name can mean the copy only if it also names the copy's file."""
        reading, family = self._reading, file.language.family
        named = {file.path, *reading.mentioning(family, file.short_name)}
        return [path for path, has_own in reading.users_of(family, name) if path in named or not has_own]

    def _check_loading(self, file: EditableModule, home: str) -> None:
        """The new import may load only files that do nothing but define things, and no new package."""
        snapshot, reading = self._snapshot, self._reading
        dropped = {reading.source_of(file.path, written) for written in file.never_loaded()}
        imported = [path for path in reading.imported_by(file.path) if path not in dropped]
        loaded = reading.loaded_by(*imported) | {file.path}
        packages = {package for path in loaded for package in self._packages_of(path)}
        for path in sorted(reading.loaded_by(*loaded_with(snapshot, file.path, home)) - loaded):
            module = reading.module(path) if reading.can_read(path) else None
            if not isinstance(module, EditableModule):
                raise DeclinedError(f"it would load {path}, which cannot be read")
            if line := module.first_line_of_work():
                raise DeclinedError(f"it would load {path}, which does work when imported, at line {line}")
            for package in sorted(self._packages_of(path) - packages):
                if not module.is_at_hand(package, packages):
                    raise DeclinedError(f"it would load {path}, and with it the package {package}")

    def _packages_of(self, path: str) -> set[str]:
        imports = [one for one in self._snapshot.imports(path) if not one.deferred and not one.type_only]
        return {one.target for one in imports if not self._snapshot.resolve(path, one)}

    def _check_mocks(self, file: EditableModule, home: EditableModule, copy: Definition) -> None:
        for module in (file, home):
            for text in self._texts_that_name(module):
                if module.is_mocked_by(text, copy.spelling.free_names, is_home=module is home):
                    raise DeclinedError(f"a test replaces {module.path}, or a name in it that {copy.name} uses")

    def _check_new_export(self, copy: Copy, home: EditableModule) -> None:
        """Where two `export *` of one file bring the same name, it exports neither."""
        if home.exported_as(copy.original) or not any(map(home.is_exported_whole_by, self._texts_that_name(home))):
            return
        for path, _ in self._reading.users_of(home.language.family, copy.original):
            if path not in (copy.path, copy.home) and self._reading.module(path).exported_as(copy.original):
                raise DeclinedError(f"an `export *` could then get {copy.original} from both {copy.home} and {path}")

    def _texts_that_name(self, module: EditableModule) -> list[str]:
        paths = self._reading.mentioning(module.language.family, module.short_name)
        return [self._snapshot.text(path) for path in paths if path != module.path]


class Fixes(NamedTuple):
    contents: dict[str, bytes]  # the new content of each file that changes
    fixed: list[tuple[Finding, Copy]]
    declined: list[tuple[Finding, str]]  # each with the cause


def fix_copies(findings: Iterable[Finding], judged: Snapshot, head: Snapshot) -> Fixes:
    """The findings are on `judged`, and the edits are made to `head`. Each fix is proved on the result of the last."""
    fixes, reading, homes = Fixes({}, [], []), Reading(judged), Homes(head)
    for finding in findings:
        copy = Copy.of(finding, reading)
        try:
            if copy is None:
                raise DeclinedError(_why_not_a_plain_call(finding, reading))
            edited = Fixer(homes).edited(copy)
            for module in edited:
                module.verify(homes.snapshot.content(module.path))
        except DeclinedError as cause:
            fixes.declined.append((finding, str(cause)))
            continue
        changed = {one.path: one.content for one in edited if one.content != homes.snapshot.content(one.path)}
        fixes.contents.update(changed)
        fixes.fixed.append((finding, copy))
        homes = Homes(with_contents(homes.snapshot, changed))
    return fixes


def _why_not_a_plain_call(finding: Finding, reading: Reading) -> str:
    mend = finding.mend
    function = reading.function_around(finding.place) if reading.can_read(finding.path) else None
    if mend is None or function is None or not mend.signature or not function.is_all_in(finding.place):
        return "it is no copy of a whole function"
    if mend.differences:
        here, there = mend.differences[0]
        return f"it has {here or 'nothing'} where its twin has {there or 'nothing'}"
    causes = {
        "it has a decorator": function.is_decorated,
        "it is a method, or uses its own object": function.needs_an_object,
        "it has a default that keeps state between calls": reading.module(finding.path).keeps_state(function),
        f"it may not import {mend.twin.path} ({mend.obstacle})": bool(mend.obstacle),
    }
    elsewhere = f"the one copy should live in {mend.home or 'a new file'}"
    return next((cause for cause, holds in causes.items() if holds), elsewhere)


def with_contents(snapshot: Snapshot, contents: dict[str, bytes]) -> Snapshot:
    """Gives the snapshot as it would be with these files written."""
    files = dict(snapshot.files)
    for path, content in contents.items():
        files[path] = digest(content, size=len(files[path]) // 2)
        snapshot.store.git.drafts.loaded[files[path]] = content
    return Snapshot(snapshot.store, None, files, snapshot.settings)
