"""The functions that a change touched, what each one was, and whatever in the repository resembles them."""

from functools import cached_property

from theseus_guard.languages import PARSED_SUFFIXES
from theseus_guard.languages.fingerprint import NEAR_FLOOR, copy_keys, near_keys
from theseus_guard.measures import clones, lineage
from theseus_guard.model import Body, Placed
from theseus_guard.repo.change import Change

_STUB_TOKENS = 15


def _left_from_outside(change: Change) -> list[str]:
    """A function may also arrive from outside the scope, as when a helper moves out of the tests."""
    outside = (
        file
        for file in change.files
        if file.old_path.endswith(PARSED_SUFFIXES) and not change.base.is_parsed(file.old_path)
    )
    return [file.old_path for file in outside if not file.path or change.head.is_parsed(file.path)]


class Comparison:
    def __init__(self, change: Change) -> None:
        self._change, self.settings = change, change.settings
        after = list(change.head.bodies(change.new_sources))
        before = list(change.base.bodies([*change.old_sources, *_left_from_outside(change)])) if after else []
        self.was = {new: old.body for new, old in lineage.trace(before, after, change.renames).items()}
        self.touched = [placed for placed in after if not self.is_untouched(placed)]
        self.new = {
            placed
            for placed in self.touched
            if placed not in self.was or not lineage.is_edit(self.was[placed], placed.body)
        }

    def is_untouched(self, placed: Placed) -> bool:
        """Moved, renamed or reformatted at most."""
        if placed.path not in self._change.paths:
            return True
        return placed in self.was and self.was[placed].prints.exact == placed.body.prints.exact

    def _keys(self, placed: Placed) -> list[int]:
        bodies = (placed.body, self.was.get(placed, placed.body))
        keys = [key for body in bodies if clones.twin_keys(body, self.settings) for key in copy_keys(body)]
        if placed in self.new and (placed.body.statements >= NEAR_FLOOR or clones.is_tiny_rule(placed.body)):
            keys += [*copy_keys(placed.body), *near_keys(placed.body)]
        return keys

    @cached_property
    def known(self) -> list[Placed]:
        """The functions at head in every file that shares a key with a touched function, as it is or as it was."""
        head = self._change.head
        keys = {key for placed in self.touched for key in self._keys(placed)}
        return list(head.bodies(head.holding(keys, like=(placed.path for placed in self.touched))))

    @cached_property
    def groups(self) -> list[clones.Group]:
        return clones.duplicate_groups(self.known, self.settings)

    @cached_property
    def new_copies(self) -> set[Placed]:
        return self.new.intersection(member for group in self.groups for member in group.members)

    def fresh_members(self, group: clones.Group) -> set[Placed]:
        """A twin that was rewritten with the others, or after them, is not fresh, however far it moved."""
        new = self.new.intersection(group.members)
        pasts = {
            member: self.was[member] for member in new & self.was.keys() if self.was[member].tokens >= _STUB_TOKENS
        }
        settled_names = {member.function.name for member in group.members if member not in new}

        def was_a_twin(member: Placed, past: Body) -> bool:
            catches_up = member.function.name in settled_names and bool(clones.twin_keys(past, self.settings))
            return catches_up or any(lineage.is_edit(other, past) for twin, other in pasts.items() if twin != member)

        return new - {member for member, past in pasts.items() if was_a_twin(member, past)}
