"""Proves that code means the same in two places. What it cannot prove, it gives as a difference."""

from os.path import commonprefix
from typing import NamedTuple

from theseus_guard.model import Difference
from theseus_guard.rules.mends.reading import Reading
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.module import Module
from theseus_guard.source.definitions.spelling import Spelling


class Side(NamedTuple):
    """One of the two places, by its file and the function that holds it."""

    module: Module
    function: Definition


class Proof:
    def __init__(self, reading: Reading, here: Side, there: Side) -> None:
        self._reading, self.here, self.there = reading, here, there
        self._assumed: set[str] = set()  # names under proof, so that functions may call each other

    def has_same_code(self) -> bool:
        return self.here.function.has_code_of(self.there.function)

    def first_difference(self) -> Difference:
        """Gives the first lines at which two functions that are not the same code differ."""
        one, other = self.here.function.spelling, self.there.function.spelling
        agreeing = len(commonprefix([one.code, other.code]))
        if one.types != other.types and self.here.function.code == self.there.function.code:
            return Difference(" ".join(one.types), " ".join(other.types))
        if all("".join(code[agreeing : agreeing + 1]).startswith("$") for code in (one.code, other.code)):
            return Difference(self.here.function.heading, self.there.function.heading)  # the order of parameters
        texts = []
        for module, function in (self.here, self.there):
            lines = function.spelling.lines
            texts.append(module.source.split(b"\n")[lines[min(agreeing, len(lines) - 1)] - 1].decode().strip())
        return Difference(*texts)

    def shares_its_state(self) -> bool:
        """Says whether both would work on the same object, and neither remembers anything of its own."""
        (module, function), (other_module, other) = self.here, self.there
        # A decorator may register a function, or cache its results.
        if module.keeps_state(function) or other_module.keeps_state(other) or other.is_decorated:
            return False
        is_same_type = module.shares_names_with(other_module.path) and function.owner == other.owner
        return is_same_type or not other.needs_an_object

    def names_that_differ(self) -> list[Difference]:
        """Gives each name that both functions use, and that may stand for one thing here and another there."""
        names = [
            name for name in self.there.function.spelling.free_names if name in self.here.function.spelling.free_names
        ]
        found = [self._difference(name) for name in names if not self._means_the_same(name)]
        imports, other_imports = (self._inner_imports(side) for side in (self.here, self.there))
        if self.here.function.code == self.there.function.code and imports != other_imports:
            found.append(Difference(", ".join(imports), ", ".join(other_imports)))
        return found

    def _inner_imports(self, side: Side) -> list[str]:
        imports = [written for written in side.module.walker.imports if written.line in side.function.lines]
        return [self._reading.source_of(side.module.path, one) for one in imports if one.target.startswith(".")]

    def _difference(self, name: str) -> Difference:
        sides = (self.here, self.there)
        texts = [side.module.bindings[name][0].text if name in side.module.bindings else "" for side in sides]
        if all(texts) and texts[0] != texts[1] and not any(name in side.function.outer_names for side in sides):
            return Difference(*texts)
        if self.here.module.path == self.there.module.path:
            return Difference(*(f"{name} of {side.module.path}:{side.function.lines.start}" for side in sides))
        return Difference(*(f"{name} of {side.module.path}" for side in sides))

    def _means_the_same(self, name: str) -> bool:
        (module, function), (other_module, other) = self.here, self.there
        if name in function.outer_names or name in other.outer_names:
            return module.path == other_module.path and function.around == other.around
        if module.path == other_module.path and function.owner != other.owner:
            return len(module.bindings.get(name, ())) < 2  # each type may declare its own
        return self._is_same_in_files(name)

    def _is_same_in_files(self, name: str) -> bool:
        one, other = self.here.module, self.there.module
        if one.path == other.path or name in self._assumed:
            return True
        if name in one.names_of_the_file or one.is_rebound(name) or other.is_rebound(name):
            return False
        origins, other_origins = self._origins(one, name), self._origins(other, name)
        if one.shares_names_with(other.path) and not (origins and other_origins):
            return True
        if not origins and not other_origins:
            return self._is_found_alike(name)
        if origins == other_origins:
            return len(origins) == 1
        self._assumed.add(name)
        return self._is_declared_alike(name)

    def _is_found_alike(self, name: str) -> bool:
        """Decides for a name that neither file declares."""
        one, other = self.here.module, self.there.module
        if one.finds_types_by_name:
            return self._reading.file_names[name] < 2  # a type is named after its file
        sources = [{self._reading.source_of(side.path, one) for one in side.wildcard_imports} for side in (one, other)]
        return one.is_built_in(name) or sources[0] == sources[1]

    def _origins(self, module: Module, name: str) -> set[tuple[str, str]]:
        """Gives the file or package that defines a name, and what it is called there."""
        origins = set()
        for binding in module.bindings.get(name, ()):
            if binding.imported:
                origins.add((self._reading.source_of(module.path, binding.imported), binding.imported.member))
            else:
                origins.add((module.path, module.exported_as(name) or name))
        return origins

    def _is_set_elsewhere(self, module: Module, name: str) -> bool:
        if not module.can_be_set_from_outside:
            return False
        paths = self._reading.mentioning(module.language.family, name)
        return any(module.is_set_by(self._reading.text(path), name) for path in paths)

    def _is_declared_alike(self, name: str) -> bool:
        """Each file may have its own copy of a constant, a type or a helper."""
        one, other = self.here.module, self.there.module
        if self._is_set_elsewhere(one, name) or self._is_set_elsewhere(other, name):
            return False
        function, other_function = one.top_level_function(name), other.top_level_function(name)
        if function and other_function:
            inner = Proof(self._reading, Side(one, function), Side(other, other_function))
            inner._assumed = self._assumed
            is_plain = inner.shares_its_state() and inner.has_same_code()
            return is_plain and not inner.names_that_differ()
        spellings = []
        for module in (one, other):
            bindings = module.bindings.get(name, [])
            if len(bindings) != 1 or not module.is_constant(bindings[0]):
                return False
            spellings.append(Spelling(module.walker, [bindings[0].node]))
        is_same_text = (spellings[0].code, spellings[0].types) == (spellings[1].code, spellings[1].types)
        return is_same_text and all(map(self._is_same_in_files, spellings[0].free_names))
