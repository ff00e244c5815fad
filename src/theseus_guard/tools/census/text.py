"""The census, and the uses of one field, as text and as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence

from theseus_guard.model import Place
from theseus_guard.output.findings import place_text
from theseus_guard.output.plain import counted, inert, table
from theseus_guard.output.report import site_json
from theseus_guard.rules.decisions.decision import Decision, Site
from theseus_guard.tools.census.fields import FieldUses
from theseus_guard.tools.census.ranking import DAYS, Census, Ranked

METHOD = (
    f"The score is files times the commits that touched them in the last {DAYS} days. "
    "The order weighs that with the evidence that the sites are one rule, and have drifted."
)
SHALLOW = "This clone is shallow, so churn is too low; `git fetch --unshallow` mends that."
_SHOWN_SITES = 8
_SHOWN_TERMS = 4
_JOINED_LINES, _LONGEST_SOURCE = 12, 110


def drift(decision: Decision) -> dict[Site, str]:
    """How each site differs from the version that most files have."""
    if not decision.usual:
        return {}

    def listed(verb: str, terms: set[str]) -> list[str]:
        shown = ", ".join([*sorted(terms)[:_SHOWN_TERMS], "…"] if len(terms) > _SHOWN_TERMS else sorted(terms))
        return [f"{verb} {shown}"] if terms else []

    usual = set(decision.usual)
    differing = (site for site in decision.sites if site.terms != decision.usual)
    return {
        site: "; ".join(listed("adds", set(site.terms) - usual) + listed("lacks", usual - set(site.terms)))
        for site in differing
    }


def areas_of(group: Ranked) -> list[str]:
    return sorted(set(group.areas.values()))


def source_line(census: Census, site: Site) -> str:
    """The start of a site, on one line."""
    text = " ".join(" ".join(census.source(site)[:_JOINED_LINES]).split())
    return text if len(text) <= _LONGEST_SOURCE else text[: _LONGEST_SOURCE - 1] + "…"


def title(group: Ranked) -> str:
    return group.ruling.name if group.ruling else group.decision.label


def _group_json(census: Census, group: Ranked) -> dict[str, object]:
    differences = drift(group.decision)
    return {
        "id": group.id,
        "detector": group.decision.detector,
        "label": group.decision.label,
        "name": group.ruling and group.ruling.name,
        "owner": group.ruling and group.ruling.owner,
        "sites": [
            site_json(site)
            | {"area": group.areas[site.path], "drift": differences.get(site), "source": source_line(census, site)}
            for site in group.decision.sites
        ],
        "areas": areas_of(group),
        "files": group.files,
        "churn": group.churn,
        "line_churn": group.line_churn,
        "score": group.score,
        "weight": round(group.evidence.weight, 2),
        "evidence": group.evidence.reasons,
    }


def census_json(census: Census, top: int | None) -> dict[str, object]:
    return {
        "groups": [_group_json(census, group) for group in census.groups[:top]],
        "total": len(census.groups),
        "dismissed": census.dismissed,
        "days": DAYS,
        "shallow": census.shallow,
    }


def score_text(group: Ranked) -> str:
    return f"{counted(group.files, 'file')}, {counted(group.churn, 'commit')}, {group.line_churn:,} to its own lines"


def _heading(group: Ranked) -> list[str]:
    owner = f"; owned by {group.ruling.owner}" if group.ruling else ""
    return [
        f"{group.id} {group.decision.detector}: {title(group)}",
        f"   score {group.score:,}: {score_text(group)}; in {', '.join(areas_of(group))}{owner}",
        f"   evidence: {', '.join(group.evidence.reasons)}",
    ]


def _site_line(site: Site, differences: Mapping[Site, str]) -> str:
    return (
        f"   {place_text(site.place)} ({differences[site]})" if site in differences else f"   {place_text(site.place)}"
    )


def _group_lines(rank: int, group: Ranked, census: Census) -> list[str]:
    decision, differences = group.decision, drift(group.decision)
    # One site of each file comes first, so that a long list still shows how far the decision has spread.
    firsts = {site.path: site for site in reversed(decision.sites)}
    shown = sorted(sorted(decision.sites, key=lambda site: firsts[site.path] != site)[:_SHOWN_SITES])
    first, *about = _heading(group)
    typical = next((site for site in decision.sites if site not in differences), decision.sites[0])
    lines = [f"{rank}. {first}", *about, f"   | {source_line(census, typical)}"]
    lines += (_site_line(site, differences) for site in shown)
    if len(decision.sites) > len(shown):
        lines.append(f"   and {len(decision.sites) - len(shown):,} more")
    return [*map(inert, lines), ""]


def group_text(census: Census, group: Ranked) -> str:
    """One row in full: every site, with all of its source."""
    lines, differences = _heading(group), drift(group.decision)
    for site in group.decision.sites:
        quoted = (f"   {number:>6} | {line}".rstrip() for number, line in enumerate(census.source(site), site.line))
        lines += ["", _site_line(site, differences), *quoted]
    return "\n".join(map(inert, lines))


def tally(groups: Sequence[Ranked]) -> str:
    counts = Counter(group.decision.detector for group in groups)
    return ", ".join(f"{count:,} {detector}" for detector, count in counts.most_common())


def census_text(census: Census, top: int) -> str:
    groups, files = census.groups, counted(census.files, "file")
    dismissed = f" Dismissed: {census.dismissed:,}." if census.dismissed else ""
    if not groups:
        return f"No decision is written in several places ({files} read).{dismissed}"
    lines = [line for rank, group in enumerate(groups[:top], 1) for line in _group_lines(rank, group, census)]
    lines.append(f"{counted(len(groups), 'decision')} in {files}: {tally(groups)}.{dismissed}")
    if len(groups) > top:
        lines.append(f"These are the first {top:,}; --top N shows more, and --format json all.")
    lines += [METHOD, "--show ID opens one in full."]
    return "\n".join([*lines, SHALLOW] if census.shallow else lines)


def field_json(found: FieldUses) -> dict[str, object]:
    return {
        "field": found.field,
        "readers": sorted(area.name for area in found.areas if area.reads),
        "writers": sorted(area.name for area in found.areas if area.writes),
        "areas": [area._asdict() for area in found.areas],
        "sites": [use._asdict() for use in found.uses],
        "unlinked": [{"writer": writer, "reader": reader} for writer, reader in found.unlinked],
    }


def field_text(found: FieldUses) -> str:
    if not found.uses:
        return inert(f"Nothing reads or writes a field or key named {found.field}.")
    rows = [(area.name, area.writes, area.reads) for area in found.areas]
    sections = [table([(f"{found.field} in", "writes", "reads"), *rows], indent="")]
    for access, verb in (("write", "Written"), ("read", "Read")):
        for area in found.areas:
            uses = [use for use in found.uses if (use.area, use.access) == (area.name, access)]
            places = [f"  {place_text(Place(*use[:3]))}" for use in uses[:_SHOWN_SITES]]
            more = [f"  and {len(uses) - _SHOWN_SITES:,} more"] if len(uses) > _SHOWN_SITES else []
            sections.append([inert(f"{verb} in {area.name}:"), *places, *more] if uses else [])
    pairs = [inert(f"  {writer} writes it and {reader} reads it") for writer, reader in found.unlinked]
    sections.append(["Coupled through it with no import between them:", *pairs] if pairs else [])
    return "\n\n".join("\n".join(section) for section in sections if section)
