"""Works out the mend of one finding: its kind, what differs, and where the one copy should live."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from theseus_guard.model import Difference, Finding, Mend, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.mends.differences import differences_between, shortened
from theseus_guard.rules.mends.fixing import Copy, Fixer
from theseus_guard.rules.mends.homes import Homes
from theseus_guard.rules.mends.inlined import is_inlined
from theseus_guard.rules.mends.sameness import Proof, Side
from theseus_guard.source.languages.import_lines import import_line

PRIVATE = "private"  # an obstacle, like those of `homes`
FEW_DIFFERENCES = 6  # more than these make no list of parameters
_FAMILY = 3  # files; where so many keep a private copy, none of them is the original
_TWINS_TRIED = 4  # in search of one that can be called
_FIXES_TRIED = 40  # no output shows more findings, and trying one takes a few parses


class Comparison(NamedTuple):
    there: Side | None  # if the twin is a whole function
    differences: list[Difference]
    is_same: bool = False  # a call of the twin can take the place of the copy
    differs_in_values: bool = False  # both are whole functions, and arguments could carry what differs


class Adviser:
    def __init__(self, head: Snapshot) -> None:
        self._head, self.homes = head, Homes(head)
        self._reading = self.homes.reading
        self._fixes_left = _FIXES_TRIED

    def with_mend(self, finding: Finding) -> Finding:
        owner = finding.related[0].path if finding.rule == "decision" else ""
        mend = self.mend(finding.place, finding.related, owner)
        if self._fixes_left and finding.level != "accepted" and finding.rule != "drift":
            copy = Copy.of(finding._replace(mend=mend), self._reading)
            if copy:
                self._fixes_left -= 1
                mend = mend._replace(fixable=Fixer(self.homes).can_fix(copy))
        return finding._replace(mend=mend)

    def mend(self, place: Place, twins: Sequence[Place], owner: str = "") -> Mend:
        """Compares with the owner's twin, or else the first. If that is out of reach, another may not be."""
        owner = owner or self.homes.owner_of(twins)
        first, *others = sorted(twins, key=lambda twin: twin.path != owner)
        mend = self._mend_with(place, first, owner)
        if mend.kind != "export" or owner:
            return mend
        mends = [mend, *(self._mend_with(place, twin, owner) for twin in others[: _TWINS_TRIED - 1])]
        private = {one.twin.path for one in mends if one.obstacle == PRIVATE}
        if len(private) >= _FAMILY:
            mend = mend._replace(kind="extract", home=self.homes.home([first, place], is_for_all=True), obstacle="")
        return next((one for one in mends if one.kind == "call"), mend)

    def _mend_with(self, place: Place, twin: Place, owner: str) -> Mend:
        compared = self._compare(place, twin)
        home = self.homes.home([twin, place], owner)
        obstacle = self.homes.obstacle(place.path, twin.path)
        differences = tuple(map(shortened, dict.fromkeys(compared.differences)))
        mend = Mend("parameterise" if compared.differs_in_values else "extract", home, differences, twin, obstacle)
        if compared.there is None:
            return mend
        function = compared.there.function
        mend = mend._replace(twin=twin._replace(name=function.unit.qualified), signature=function.heading)
        if not compared.is_same:
            return mend
        if home != twin.path:
            return mend._replace(kind="export")
        if not self._can_be_called(place, compared.there):
            return mend._replace(kind="export", obstacle=PRIVATE)
        return mend._replace(kind="call", import_line=self._import_line(place, home, function.unit.qualified))

    def _import_line(self, place: Place, home: str, qualified: str) -> str:
        """For a method, it imports the class. It renames the import where the name means something else."""
        name = qualified.partition(".")[0]
        module, caller = self._reading.module(place.path), self._reading.function_around(place)
        taken = set(module.bindings)
        imports = [one.imported for one in module.bindings.get(name, ()) if one.imported]
        is_imported = any(one.member == name and self._reading.source_of(place.path, one) == home for one in imports)
        if is_imported:
            taken.remove(name)
        if caller and caller.is_all_in(place):
            taken.discard(caller.unit.qualified)  # the import takes the place of the copy
        elif caller:
            taken |= caller.local_names | caller.outer_names
        if name not in taken:
            return "" if is_imported else import_line(self._head, place.path, home, name)
        alias = next(f"{name}{number}" for number in count(2) if f"{name}{number}" not in taken)
        return import_line(self._head, place.path, home, name, alias)

    def _can_be_called(self, place: Place, there: Side) -> bool:
        module, function = there
        is_in_scope = module.path == place.path if function.around else module.shares_names_with(place.path)
        if is_in_scope and function.is_visible_from(place, self._reading.function_around(place)):
            return True
        if function.around:
            return False
        is_named = module.path == place.path or self._reading.import_source(place.path, module.path) is not None
        return module.is_public(function) and is_named

    def _side(self, place: Place) -> Side | None:
        function = self._reading.function_around(place)
        return Side(self._reading.module(place.path), function) if function else None

    def _compare(self, place: Place, twin: Place) -> Comparison:
        reading = self._reading
        if not reading.can_read(place.path) or not reading.can_read(twin.path):
            return Comparison(None, [])
        here, there = self._side(place), self._side(twin)
        if here is None or there is None or not there.function.name or not there.function.is_all_in(twin):
            return Comparison(None, differences_between(reading, place, twin)[0])
        proof = Proof(reading, here, there)
        if here.function.is_all_in(place):
            in_bodies = ([], False) if proof.has_same_code() else differences_between(reading, place, twin)
            return _of_whole_functions(proof, *in_bodies)
        if is_inlined(place, here, there) and proof.shares_its_state() and not proof.names_that_differ():
            return Comparison(there, [], is_same=True)
        return Comparison(there, differences_between(reading, place, twin)[0])


def _of_whole_functions(proof: Proof, in_bodies: list[Difference], has_other_code: bool) -> Comparison:
    here, there = proof.here.function, proof.there.function
    if proof.has_same_code():
        differences = []
    elif not here.has_heading_of(there):
        differences = [*in_bodies, Difference(here.heading, there.heading)]
    else:
        differences = in_bodies or [proof.first_difference()]
    differences = [*differences, *proof.names_that_differ()]
    if not proof.shares_its_state():
        return Comparison(proof.there, differences)
    # A function inside another must first be cut out of it.
    are_values = len(set(differences)) <= FEW_DIFFERENCES and not has_other_code and here.around == there.around
    return Comparison(proof.there, differences, is_same=not differences, differs_in_values=are_values)
