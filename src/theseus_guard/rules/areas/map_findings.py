"""The findings on an edit of the map. `relabel` blocks, since it can make a knot disappear on paper."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from theseus_guard.messages import say
from theseus_guard.model import Finding, Place, digest
from theseus_guard.repo.change import Change
from theseus_guard.rules import finding_id
from theseus_guard.rules.areas.knots import Knot
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.map_edits import hidden_and_revealed, idle_patterns
from theseus_guard.settings import SETTINGS_PATH

_NAMED_KNOTS = 6


def _knots_line(verb: str, knots: Sequence[Knot]) -> str:
    names = [" ↔ ".join(knot.areas) for knot in knots[:_NAMED_KNOTS]]
    more = [f"and {len(knots) - _NAMED_KNOTS:,} more"] if len(knots) > _NAMED_KNOTS else []
    return f"The new map {verb} the {'knots' if len(knots) > 1 else 'knot'} {', '.join(names + more)}"


def _effect_on_knots(change: Change, labels: Labels) -> tuple[str, ...]:
    lines = []
    for verb, (knots, cycles) in zip(("hides", "reveals"), hidden_and_revealed(change, labels), strict=True):
        if knots:
            lines.append(_knots_line(verb, knots))
        elif cycles:
            lines.append(f"The new map {verb} a cycle through {', '.join(cycles[0][:_NAMED_KNOTS])}")
    return tuple(lines) or ("No knot is hidden or revealed",)


def _relabels(change: Change, labels: Labels) -> Iterator[Finding]:
    def patterns_of(name: str) -> list[str]:
        return [pattern.text for area in change.head_settings.areas if area.name == name for pattern in area.paths]

    files = defaultdict(list)
    for path, old, new in labels.relabels:
        files[old, new].append(path)
    evidence = _effect_on_knots(change, labels) if files else ()
    for (old, new), paths in files.items():
        # Later in the same pull request an area may be renamed, or gain a pattern. One mark outlives either.
        marks = [digest(new, *paths)]
        if patterns_of(new):
            marks.append(digest(patterns_of(labels.renamed.get(old, old)), patterns_of(new)))
        for path in paths:
            yield Finding(
                finding_id("relabel", path, new),
                "relabel",
                path,
                1,
                say("the map now gives this file to {}; it belonged to {}", new, old),
                (Place(SETTINGS_PATH, 1, f"{old} → {new}"),),
                subject=" ".join([digest(path, *patterns_of(new)), *marks]),
                evidence=evidence,
            )


def _idle_patterns(change: Change) -> Iterator[Finding]:
    for area, text, taken_by in idle_patterns(change):
        lines = change.head.text(SETTINGS_PATH).split("\n")
        line = next((number for number, written in enumerate(lines, 1) if text.lstrip("!/") in written), 1)
        fault = (
            say("claims nothing, since {} comes first and takes its files", taken_by)
            if taken_by
            else say("matches no file")
        )
        message = say("the new pattern {} of {} {}", text, area, fault)
        yield Finding(finding_id("settings", area, text), "settings", SETTINGS_PATH, line, message)


def _loosened_areas(change: Change, labels: Labels) -> Iterator[Finding]:
    """To make an area loose hides its knots without moving a file."""
    strict = {labels.renamed.get(area.name, area.name) for area in change.base_settings.areas if not area.loose}
    for name in sorted({area.name for area in change.head_settings.areas if area.loose} & strict):
        message = say("the area {} becomes loose, so the areas inside its folder may import it freely", name)
        yield Finding(finding_id("settings", name, "loose"), "settings", SETTINGS_PATH, 1, message)


def findings(change: Change) -> Iterator[Finding]:
    labels = Labels(change)
    yield from _relabels(change, labels)
    yield from _idle_patterns(change)
    yield from _loosened_areas(change, labels)
