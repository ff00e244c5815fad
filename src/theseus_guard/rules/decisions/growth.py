"""The sites that a change adds to named decisions. Only the changed files and the owners are read.

A hook waits for this, so a file is parsed only if its changed lines hold a word of some decision.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.decision import OF_CODE, Site, unpaired_sites
from theseus_guard.rules.decisions.rulings import Mark, Ruling
from theseus_guard.shares import covered
from theseus_guard.source.words import one_spelling

if TYPE_CHECKING:
    from theseus_guard.rules.decisions.following import Sighting

_FEWEST_SHARED_WORDS = 0.3


class Gain(NamedTuple):
    ruling: Ruling
    owner: str  # its path at head
    site: Site
    is_sure: bool


class _Edit(NamedTuple):
    """One changed file. Its text is respelled, so that `max_size` and `maxSize` are one word."""

    old_path: str
    path: str
    added: str
    removed: str
    text: str  # the whole file, on both sides


def _cues(mark: Mark) -> Iterator[list[str]]:
    """Gives, for each version of a decision, the words that a site of it must spell."""
    for terms in mark.versions:
        if mark.detector in ("constant", "comparison"):
            terms = terms[:1]  # a number has many spellings
        if mark.detector == "record":
            terms = tuple(term.partition(":")[0] for term in terms)
        # Of `State.PAID`, only the member is sure to be written. Of a pattern, only its letters are.
        pieces = (re.findall(r"[a-z0-9]+", one_spelling(term.rpartition(".")[2])) for term in terms)
        yield [max(found, key=len, default="") for found in pieces]


def _touches(edit: _Edit, versions: Sequence[Sequence[str]]) -> bool:
    """Tells whether the changed lines hold some cue, and the file half the cues of a version."""
    if not any(cue in edit.added or cue in edit.removed for cue in chain.from_iterable(versions)):
        return False
    return any(2 * sum(cue in edit.text for cue in cues) >= len(cues) for cues in versions)


class Growth:
    def __init__(self, change: Change) -> None:
        self._change = change
        # What a mended file seems to gain may have been there all along.
        self._unknown = {change.new_paths.get(path) for path in change.old_sources if change.base.problem(path)}

    @cached_property
    def _edits(self) -> list[_Edit]:
        change, edits = self._change, []
        old_sources, new_sources = set(change.old_sources), set(change.new_sources)
        for file in change.files:
            old_path = file.old_path if file.old_path in old_sources else ""
            path = file.path if file.path in new_sources else ""
            before = one_spelling(change.base.text(old_path)) if old_path else ""
            after = one_spelling(change.head.text(path)) if path else ""
            old, new = Counter(before.split("\n")), Counter(after.split("\n"))
            edits.append(_Edit(old_path, path, "\n".join(new - old), "\n".join(old - new), before + after))
        return edits

    @cached_property
    def _new_bodies(self) -> list[tuple[str, set[str]]]:
        """Gives the fingerprint and the words of each function that the change wrote or edited."""
        change = self._change
        old = Counter(placed.body.prints.exact for placed in change.base.bodies(change.old_sources))
        written = (*change.head.bodies(change.new_sources), *change.head.callbacks(change.new_sources))
        bodies = [placed.body for placed in written]
        more = Counter(body.prints.exact for body in bodies) - old
        return [
            (f"f{body.prints.exact:016x}", set(one_spelling(body.vocabulary).replace('"', "").split("\n")))
            for body in bodies
            if body.prints.exact in more
        ]

    def _may_gain_code(self, mark: Mark) -> bool:
        versions = [{one_spelling(word).replace('"', "") for word in version} for version in mark.versions]
        return any(
            fingerprint in mark.fingerprints
            or any(version and covered(version, words) > _FEWEST_SHARED_WORDS for version in versions)
            for fingerprint, words in self._new_bodies
        )

    def _files_to_read(self, mark: Mark) -> tuple[Sequence[str], Sequence[str]]:
        """Gives the files at base and at head that may hold a site. There are none if no site can have been added."""
        if mark.detector in OF_CODE:
            if not self._may_gain_code(mark):
                return (), ()
            return self._change.old_sources, self._change.new_sources
        versions = list(_cues(mark))
        touched = [edit for edit in self._edits if _touches(edit, versions)]
        added = "\n".join(edit.added for edit in touched)
        if not touched or not any(cue in added for cue in chain.from_iterable(versions)):
            return (), ()
        return [edit.old_path for edit in touched if edit.old_path], [edit.path for edit in touched if edit.path]

    def _is_to_blame(self, seen: "Sighting") -> bool:
        return seen.site.path not in self._unknown and not seen.is_apart

    def gains(self, ruling: Ruling) -> list[Gain]:
        change = self._change
        old_paths, new_paths = self._files_to_read(ruling.mark)
        if not new_paths:
            return []
        from theseus_guard.rules.decisions.following import Follower

        owner = change.new_paths.get(ruling.owner, ruling.owner)
        follower = Follower(ruling.mark, [(change.base, ruling.owner), (change.head, owner)])
        after = {seen.site: seen for seen in follower.sightings(change.head, new_paths)}
        before = [seen.site for seen in follower.sightings(change.base, old_paths)] if after else []
        _, new = unpaired_sites(before, list(after), change.new_paths)
        excess = len(after) - len(before)
        # The owner may take the rule in before the others let go of it.
        owner_had_a_site = any(change.new_paths.get(site.path) == owner for site in before)
        in_owner = [site for site in new if site.path == owner]
        if in_owner and not owner_had_a_site:
            if excess == len(new):
                excess -= 1
            new.remove(in_owner[0])
        blamed = [site for site in new if self._is_to_blame(after[site])][: max(0, excess)]
        return [Gain(ruling, owner, site, self._is_sure(ruling.mark, after[site])) for site in blamed]

    def _is_sure(self, mark: Mark, seen: "Sighting") -> bool:
        return seen.is_sure and not self._was_there(mark, seen.site)

    def _was_there(self, mark: Mark, site: Site) -> bool:
        """Another list or constant that an edit made alike was not written out, and may be alike by chance."""
        from theseus_guard.rules.decisions.reading import mentions_in

        def namesakes(snapshot: Snapshot, paths: list[str]) -> int:
            found = (one for mentions in mentions_in(snapshot, paths).values() for one in mentions)
            return sum((one.detector, one.name) == (mark.detector, site.name) for one in found)

        change = self._change
        old_paths = [path for path in change.old_sources if change.new_paths.get(path) == site.path]
        return 0 < namesakes(change.head, [site.path]) <= namesakes(change.base, old_paths)
