"""The targets as text and as JSON."""

from collections.abc import Sequence

from theseus_guard.output.findings import place_json, place_text
from theseus_guard.output.plain import counted, inert
from theseus_guard.tools.census.ranking import DAYS
from theseus_guard.tools.census.text import SHALLOW
from theseus_guard.tools.plan.subjects import Scattered, kind_of, moves_for
from theseus_guard.tools.plan.targets import Target

METHOD = (
    f"The score is places times the commits that touched them in the last {DAYS} days. Among the top, a knot that "
    "hangs on one import comes first, then a decision whose copies hold the same data. A score of 0 comes last."
)
NOTHING = "Nothing to clear: no knot, no decision in several places, and no function over complexity 10."
_SHOWN_SITES = 3


def why(target: Target) -> str:
    figures = f"{counted(target.places, 'place')} x {counted(target.change, 'commit')} = {target.score:,}"
    return f"{figures}; {', '.join(target.why)}"


def commands(target: Target, theseus: str = "theseus") -> list[str]:
    """The next steps. Words in capitals are the user's to fill in."""
    subject = target.subject
    is_nameless = isinstance(subject, Scattered) and not subject.ruling
    naming = [f"{theseus} decide {subject.id} --name NAME --owner PATH"] if is_nameless else []
    return [f"{theseus} ticket {subject.id}", *naming]


def targets_json(targets: Sequence[Target]) -> list[dict[str, object]]:
    return [
        {
            "id": target.subject.id,
            "kind": kind_of(target.subject),
            "move": moves_for(target.subject)[0],
            "label": target.subject.label,
            "places": target.places,
            "churn": target.change,
            "score": target.score,
            "why": why(target),
            "sites": list(map(place_json, target.subject.sites)),
        }
        for target in targets
    ]


def _target_lines(rank: int, target: Target) -> list[str]:
    subject, sites = target.subject, target.subject.sites
    lines = [
        f"{rank}. {subject.id} {moves_for(subject)[0]} the {kind_of(subject)} {subject.label}",
        f"   {why(target)}",
        *(f"   {place_text(site)}" for site in sites[:_SHOWN_SITES]),
    ]
    if len(sites) > _SHOWN_SITES:
        lines.append(f"   and {len(sites) - _SHOWN_SITES:,} more")
    return [*map(inert, lines), ""]


def targets_text(targets: Sequence[Target], theseus: str = "theseus", shallow: bool = False) -> str:
    if not targets:
        return NOTHING
    lines = [line for rank, target in enumerate(targets, 1) for line in _target_lines(rank, target)]
    lines += [METHOD, SHALLOW] if shallow else [METHOD]
    first = targets[0].subject.id
    lines.append(f"Brief the first: {theseus} ticket {first}")
    lines.append(f'Or take it off the list: {theseus} decide {first} --dismiss --reason "…"')
    return "\n".join(lines)
