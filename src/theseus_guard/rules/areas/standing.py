"""A path's area, and which areas it may import."""

from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.import_rules import ImportRules
from theseus_guard.source.packages import manifests_allow


class Standing(NamedTuple):
    area: str
    inferred: bool  # then a knot or a cycle only warns
    imports: list[str]  # the areas that it imports today
    may_import: list[str]  # without a finding
    must_not_import: dict[str, str]  # area -> the rule that a new import of it would fire, or "package"
    reasons: dict[str, str]  # area -> why the team forbids it
    samples: dict[str, str]  # area -> one of its files, by which it was judged


def standing(snapshot: Snapshot, path: str) -> Standing:
    """The file need not exist yet."""
    rules, area = ImportRules(snapshot), snapshot.area_map.area_of(path)
    family = snapshot.family(path)
    found = Standing(area, snapshot.area_map.inferred, sorted(rules.links.successors(area)), [], {}, {}, {})
    for other, files in sorted(rules.links.files.items()):
        if other == area:
            continue
        # An entry point can be barred where the rest of its area is not.
        ordinary_file = min(files, key=lambda file: not snapshot.area_map.makes_no_link(path, file))
        found.samples[other] = ordinary_file
        rule, reason = rules.rule_between_areas(path, ordinary_file)
        is_same_family = snapshot.family(ordinary_file) == family
        if not rule and is_same_family and not manifests_allow(snapshot, path, ordinary_file, family):
            rule = "package"
        if rule:
            found.must_not_import[other] = rule
        else:
            found.may_import.append(other)
        if reason:
            found.reasons[other] = reason
    return found
