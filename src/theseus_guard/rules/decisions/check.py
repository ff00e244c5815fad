"""`decision`: a named decision gains a site. While none is named, nothing of the census is imported.

Cannot see the rule in other words, or in a language that is not parsed. Moving a site is no gain.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from theseus_guard.ledger.entries import DECISIONS_FOLDER, Acceptance, Entry
from theseus_guard.messages import say
from theseus_guard.model import Finding, Place, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import MAX_RELATED, finding_id

if TYPE_CHECKING:
    from theseus_guard.rules.decisions.decision import Site
    from theseus_guard.rules.decisions.following import Sighting
    from theseus_guard.rules.decisions.growth import Gain
    from theseus_guard.rules.decisions.rulings import Ruling


def _ruling_paths(snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.files if path.startswith(DECISIONS_FOLDER)]


def _named(snapshot: Snapshot, paths: list[str]) -> dict[str, "Ruling"]:
    from theseus_guard.rules.decisions.rulings import rulings_in

    return {path: ruling for path, ruling in rulings_in(snapshot, paths).items() if not ruling.dismissed}


def _named_before(change: Change, paths: list[str]) -> dict[str, "Ruling"]:
    named: dict[str, Ruling] = {}
    for path in paths:
        try:
            named |= _named(change.target, [path])
        except TheseusError:
            if path not in change.paths:  # otherwise this is the change that mends the file
                raise
    return named


def check(change: Change) -> Iterator[Finding]:
    old_paths = _ruling_paths(change.target)
    written = [file.path for file in change.files if file.path.startswith(DECISIONS_FOLDER)]
    if not old_paths and not written:
        return
    from theseus_guard.rules.decisions.growth import Growth

    before, now = _named_before(change, old_paths), _named(change.head, written)
    yield from _no_longer_guarded(change, before, now)
    growth = Growth(change)
    old_rulings = {ruling.id: ruling for ruling in before.values()}
    gains = []
    for ruling in old_rulings.values():
        gains += growth.gains(ruling)
    for ruling in now.values():
        if ruling.id not in old_rulings:
            # A ruling that comes with the change knows of the sites that it lists.
            gains += [gain for gain in growth.gains(ruling) if not ruling.mark.lists(gain.site)]
    for gain in gains:
        yield _finding(gain, _other_sites(change.head, gain))


def _no_longer_guarded(
    change: Change, before: Mapping[str, "Ruling"], now: Mapping[str, "Ruling"]
) -> Iterator[Finding]:
    """Dropping a ruling switches its guard off for every later change, so the reviewer is told."""
    kept = {ruling.id for ruling in now.values()}
    for path, ruling in before.items():
        if path in change.paths and ruling.id not in kept:
            message = say("a named decision is no longer guarded").quoting(ruling.name)
            yield Finding(finding_id("settings", ruling.id), "settings", path, 1, message)


def _other_sites(head: Snapshot, gain: "Gain") -> list["Site"]:
    """Gives the owner's sites or, if its file has moved since the ruling, all others."""
    from theseus_guard.rules.decisions.following import Follower, follow

    if head.is_source(gain.owner):
        sites = Follower(gain.ruling.mark, [(head, gain.owner)]).sites(head, [gain.owner])
    else:
        sites = follow(head, gain.ruling.mark, [])
    return [site for site in sites if site != gain.site]


def _id_of(ruling: "Ruling", site: "Site") -> str:
    return finding_id("decision", ruling.id, site.path, site.name)


def _finding(gain: "Gain", others: list["Site"]) -> Finding:
    ruling, site = gain.ruling, gain.site
    related = tuple(one.span for one in others[:MAX_RELATED])
    home = related[0] if related else Place(gain.owner, 1)
    owned = say("{} in {}", home.name, home.path) if home.name else say("{}", home.path)
    repeats = say("writes out again" if gain.is_sure else "seems to write out again")
    return Finding(
        _id_of(ruling, site),
        "decision",
        site.path,
        site.line,
        say("{} {} a decision that belongs to {}", site.name or say("this"), repeats, owned).quoting(ruling.name),
        related=related or (home,),
        level="block" if gain.is_sure else "warn",
        subject=ruling.id,
        end_line=site.end_line,
        evidence=(owned,),
    )


def check_all(snapshot: Snapshot, ledger: Mapping[str, Entry]) -> Iterator[Finding]:
    paths = _ruling_paths(snapshot)
    if not paths:
        return
    accepted = [entry for entry in ledger.values() if isinstance(entry, Acceptance) and entry.rule == "decision"]
    for ruling in _named(snapshot, paths).values():
        excused = {entry.finding for entry in accepted if entry.subject == ruling.id}
        yield from _beyond_the_allowance(snapshot, ruling, excused)


def _room_for_the_owner(snapshot: Snapshot, ruling: "Ruling", has_site: bool) -> int:
    """Allows one more site if the owner had none at the ruling. If its file has moved, that site went with it."""
    had_none = all(path != ruling.owner for path, _ in ruling.mark.labels)
    return int(had_none and (has_site or not snapshot.is_source(ruling.owner)))


def _beyond_the_allowance(snapshot: Snapshot, ruling: "Ruling", excused: set[str]) -> Iterator[Finding]:
    """Only the sites that say what the ruling recorded can block, and only if there are too many of those alone.

    One that is merely like the owner's present version may be older than that, or unseen by the release that ruled.
    """
    from theseus_guard.rules.decisions.decision import OF_CODE
    from theseus_guard.rules.decisions.following import Follower
    from theseus_guard.rules.decisions.growth import Gain

    follower = Follower(ruling.mark, [(snapshot, ruling.owner)])
    seen = [one for one in follower.sightings(snapshot, set(snapshot.sources)) if not one.is_apart]
    by_the_mark = Follower(ruling.mark, []).sightings(snapshot, {one.site.path for one in seen})
    recorded = {one.site for one in by_the_mark if one.is_sure or ruling.mark.detector not in OF_CODE}
    in_owner = [one.site for one in seen if one.site.path == ruling.owner][:1]
    # Those that the ruling does not list are blamed first.
    seen.sort(key=lambda one: (ruling.mark.lists(one.site), one.site in recorded))
    blocking = _excess(snapshot, ruling, [one for one in seen if one.site in recorded], excused)
    for one in _excess(snapshot, ruling, seen, excused):
        yield _finding(Gain(ruling, ruling.owner, one.site, one.is_sure and one in blocking), in_owner)


def _excess(snapshot: Snapshot, ruling: "Ruling", seen: list["Sighting"], excused: set[str]) -> list["Sighting"]:
    """Gives the first sites, until the rest are as many as the ruling lists, the owner's own, and those accepted."""
    in_owner = sorted(one for one in seen if one.site.path == ruling.owner)[:1]
    allowance = len(ruling.mark.labels) + len(excused) + _room_for_the_owner(snapshot, ruling, bool(in_owner))
    to_blame = [one for one in seen if one not in in_owner and _id_of(ruling, one.site) not in excused]
    return to_blame[: max(0, len(seen) - allowance)]
