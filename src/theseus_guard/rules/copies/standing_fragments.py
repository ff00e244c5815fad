"""The fragments that stand in a snapshot, whichever change made them."""

from collections import defaultdict
from collections.abc import Iterator

from theseus_guard.model import FunctionInFile, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.fragments import Fragment, Locator, could_be_sure, fragment_of, lies_mostly_in
from theseus_guard.rules.copies.repeats import Repeat, all_repeats
from theseus_guard.settings import Settings

_SHORTEST = 60  # codes


def _are_duplicates(repeat: Repeat, settings: Settings) -> bool:
    one, other = (clones.twin_keys(placed.body, settings) for placed in (repeat.here, repeat.there))
    return repeat.here != repeat.there and not set(one).isdisjoint(other)


def _sure_fragments(snapshot: Snapshot) -> Iterator[Fragment]:
    settings, locator = snapshot.settings, Locator(snapshot)
    families: dict[str, list[FunctionInFile]] = defaultdict(list)
    for placed in clones.outside_others([*snapshot.bodies(snapshot.sources), *snapshot.callbacks(snapshot.sources)]):
        families[snapshot.family(placed.path)].append(placed)
    for repeat in (repeat for functions in families.values() for repeat in all_repeats(functions, _SHORTEST)):
        if _are_duplicates(repeat, settings) or clones.are_parallel(repeat.here.path, repeat.there.path, settings):
            continue
        fragment = fragment_of(repeat, locator, settings) if could_be_sure(repeat, settings) else None
        if fragment and fragment.is_sure:
            yield fragment


def standing_fragments(snapshot: Snapshot) -> list[list[Place]]:
    """The places of each stretch that would block if it were pasted today. Whole duplicates are left out."""
    groups: dict[str, list[list[Place]]] = defaultdict(list)  # by the file of the first place
    for fragment in _sure_fragments(snapshot):
        in_file = groups[fragment.twin.path]
        group = next((places for places in in_file if lies_mostly_in(fragment.twin, places[:1])), None)
        if group is None:
            in_file.append([fragment.twin, fragment.place])
        elif not lies_mostly_in(fragment.place, group):
            group.append(fragment.place)
    return [places for in_file in groups.values() for places in in_file]
