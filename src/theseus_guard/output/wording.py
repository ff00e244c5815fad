"""The sentences of a report that its text and Markdown forms share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from theseus_guard.messages import Message, say
from theseus_guard.model import Finding, Place
from theseus_guard.output import mends
from theseus_guard.output.plain import counted
from theseus_guard.output.structure import first_few
from theseus_guard.report.runs import Copy
from theseus_guard.report.shape import Shape
from theseus_guard.report.verbatim import Row, Verbatim
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.labels import MapEdit
from theseus_guard.rules.reasons.retention import Retention
from theseus_guard.rules.unread import unread_line
from theseus_guard.shares import percent

if TYPE_CHECKING:
    from theseus_guard.report import Report
    from theseus_guard.report.overview import Worse
    from theseus_guard.rules.decisions.changes import DecisionChange
    from theseus_guard.rules.decisions.decision import Site

GAINED_SITES, LOST_SITES = "Decisions that gained sites", "Decisions that lost sites"
KNOT_QUESTION = "Which area would have to change if the shared rule changed? That area owns it."

_CHARACTERS = {
    "none": "No source lines changed.",
    "untouched": "Only imports, comments or layout changed in the code.",
    "removed": "Only removes code.",
    "shrunk": "Mostly removes code.",
    "new": "New code.",
    "moved": "Mostly moved code.",
    "restyled": "Mostly reformatted or renamed.",
    "rebuilt": "Rebuilt.",
    "extended": "Mostly adds code.",
    "reworked": "A large edit.",
    "edited": "An ordinary edit.",
}
_NAMED = 3
_UNCOUNTED_LINES = 100
_NOTABLE_COPY = 6  # lines; a shorter run is usually an idiom
_MAP_EDITS = {
    "first-map": "a first map: {subject}",
    "area-renamed": "area {old} is renamed to {new}",
    "relabel": "{subject} is relabelled from {old} to {new}",
    "new-file-claimed": "a pattern gives the new file {subject} to {new}",
    "file-moved": "{subject} moves from {old} to {new}",
    "patterns-edited": "the patterns change, and no file changes its area",
}


def _size(report: "Report", quoted: Callable[[str], str]) -> list[str]:
    """Counts the lines of code, and adds what git counts where that is much more."""
    total, removed, extent = report.verbatim.total, report.verbatim.removed, report.overview.extent
    sentences = []
    if total.added or removed:
        sentences.append(f"{counted(total.added, 'line')} added, {removed:,} removed, {total.moved:,} moved.")
    if extent and (not sentences or extent.added + extent.removed >= total.added + removed + _UNCOUNTED_LINES):
        whole = f"+{extent.added:,} -{extent.removed:,} in {counted(extent.files, 'file')}"
        sentences.append(f"With tests, comments and all else: {whole}." if sentences else f"The diff is {whole}.")
    if areas := list(map(quoted, report.overview.new_areas)):
        sentences.append(f"New {'areas' if areas[1:] else 'area'}: {first_few(areas, _NAMED)}.")
    return sentences


def _tangles(report: "Report") -> str:
    tied, untied = len(report.knots.tied), len(report.knots.untied)
    cycles = sum(finding.rule == "cycle" for finding in report.findings)
    parts = {
        f"{counted(tied, 'knot')} tied": tied,
        f"{counted(cycles, 'cycle')} closed": cycles,
        f"{counted(untied, 'knot')} untied": untied,
    }
    none = "No knot tied by the imports that can be read" if report.unseen_imports else "No knot tied"
    return ", ".join(part for part, count in parts.items() if count) or none


def _losses(retention: Retention) -> str:
    count = counted(len(retention.losses), "reason")
    if not retention.losses:
        return "no reason lost"
    return (
        f"{count} removed with the code"
        if all(loss.fate == "with-code" for loss in retention.losses)
        else f"{count} lost"
    )


def summary(report: "Report", strong: Callable[[str], str] = str, quoted: Callable[[str], str] = str) -> str:
    """Says what kind of change it is, how large, which knots it tied and what it lost."""
    character = strong(_CHARACTERS[report.verbatim.character])
    return " ".join([character, *_size(report, quoted), f"{_tangles(report)}; {_losses(report.retention)}."])


def share(row: Row) -> str:
    return (
        f"{row.share}% ({row.matched:,} of {counted(row.new_lines, 'line')})" if row.new_lines else "nothing to count"
    )


def worse(one: "Worse") -> str:
    lines = len(one.place.lines)
    if one.before is None:
        return f"new, with complexity {one.after}" + (f" in {lines:,} lines" if one.is_much_longer else "")
    length = f", {one.lines_before:,} → {lines:,} lines" if one.is_much_longer else ""
    return f"complexity {one.before} → {one.after}{length}"


def _told_by(findings: Sequence[Finding]) -> Callable[[Place], bool]:
    """Gives a test of whether a finding on a copy or a decision covers a place already."""
    told = defaultdict(list)
    for finding in findings:
        if RULES[finding.rule].check in ("duplicates", "decisions"):
            told[finding.path].append(finding.place)
    return lambda place: any(map(place.overlaps, told[place.path]))


def untold_copies(report: "Report") -> tuple[list[Copy], list[Copy]]:
    """Gives the copied lines that are worth a look, and then the short ones."""
    is_told = _told_by(report.findings)
    untold = [copy for copy in report.verbatim.copies if not is_told(copy.place)]
    return [one for one in untold if one.lines >= _NOTABLE_COPY], [one for one in untold if one.lines < _NOTABLE_COPY]


def verbatim_details(verbatim: Verbatim) -> list[Message]:
    total, start = verbatim.total, verbatim.run_start
    lines = []
    if verbatim.old_lines:
        survivors = f"{total.matched:,} of {counted(verbatim.old_lines, 'old line')}"
        lines.append(say(f"Surviving: {survivors} ({verbatim.surviving_share}%)"))
    if start:
        run = say(counted(verbatim.longest_run, "line"))
        lines.append(say("Longest unchanged run: {} from {}", run, f"{start.path}:{start.line}"))
    if verbatim.loosely_matched > total.matched:
        loose = percent(verbatim.loosely_matched, total.new_lines)
        lines.append(say(f"Ignoring quotes, spacing and trailing punctuation: {loose}%"))
    if verbatim.restyled:
        restyled = counted(verbatim.restyled, "new line")
        lines.append(say(f"{restyled} in functions that changed only in layout or local names"))
    if verbatim.copied:
        lines.append(say(f"{counted(verbatim.copied, 'new line')} also in files that did not change"))
    return lines


def decision(change: "DecisionChange", quoted: Callable[[str], str] = str) -> str:
    """A site that was edited out of its group is still there, so it counts."""
    sites = len(change.after) + (len(change.strayed) if change.growth < 0 else 0)
    return f"{quoted(change.label)}: {len(change.before):,} → {counted(sites, 'site')}"


def gone_sites(change: "DecisionChange") -> list["Site"]:
    """Gives the lost sites, less those that were only edited. They go by name, since a file may be renamed."""
    strayed = {site.name for site in change.strayed}
    return [site for site in change.lost if site.name not in strayed]


def reuse(
    report: "Report", change: "DecisionChange", written: Callable[[Message], str], where: Callable[[Place], str]
) -> str:
    """Names the new sites, and says what they should use instead."""
    site, home, is_named, mend = report.overview.reuses[change.after]
    new = [other for other in change.gained if other != site] or change.gained
    places = first_few([where(one.place) for one in new], 2)
    if not home:
        return f"New at {places}. It must agree with {where(site.place)}, in another language."
    if mend:
        step = mends.step_for(new[0].path, mend if len(new) == 1 else mend._replace(import_line=""))
    elif is_named:
        step = say("Use {} instead, exporting it if need be.", site.name)
    else:
        step = say("Name it once in {}, and use it in both places.", home)
    return f"New at {places}, as at {where(site.place)}. {written(step)}"


def grown_decisions(report: "Report") -> list["DecisionChange"]:
    """Gives those whose advice holds, the greatest change first. What is a finding already is not told twice."""
    is_told = _told_by(report.findings)
    grown = [change for change in report.decisions if change.after in report.overview.reuses]
    return [change for change in grown if not any(is_told(site.span) for site in change.gained)]


def thinned_decisions(report: "Report") -> list["DecisionChange"]:
    return [change for change in reversed(report.decisions) if change.growth + len(change.strayed) < 0]


def shape_rows(before: Shape, after: Shape) -> list[tuple[str, int, int]]:
    return [
        ("Complexity of the worst function", before.worst.value, after.worst.value),
        ("Decision points", before.decision_points, after.decision_points),
        ("Functions over ten", before.over_ten, after.over_ten),
        ("Lines of the longest function", before.longest.value, after.longest.value),
    ]


def fates(retention: Retention) -> str:
    counts: Counter[str] = Counter(loss.fate for loss in retention.losses)
    names = {"dropped": "dropped", "rewritten": "in a rewrite", "with-code": "with their code"}
    return ", ".join(f"{counts[fate]:,} {name}" for fate, name in names.items() if counts[fate])


def retention_counts(retention: Retention) -> str:
    return "Tickets cited: {} → {}. Comment lines: {} → {}.".format(*retention.tickets, *retention.comment_lines)


def map_edit(edit: MapEdit, quoted: Callable[[str], str] = str) -> str:
    return _MAP_EDITS[edit.kind].format(subject=quoted(edit.subject), old=quoted(edit.old), new=quoted(edit.new))


def map_edits(edits: Sequence[MapEdit], quoted: Callable[[str], str] = str) -> list[str]:
    """Files that go from one area to the same other share a line."""
    alike: dict[object, list[MapEdit]] = defaultdict(list)
    for edit in edits:
        alike[edit.kind, edit.old, edit.new].append(edit)
    lines = []
    for first, *others in alike.values():
        if first.kind == "first-map":
            names = first_few(list(map(quoted, first.subject.split(", "))), 2 * _NAMED)
            lines.append(_MAP_EDITS[first.kind].format(subject=names))
        else:
            more = f", with {counted(len(others), 'other file')}" if others else ""
            lines.append(map_edit(first, quoted) + more)
    return lines


def not_read(report: "Report") -> str:
    return f"{unread_line(report.not_read)} The area map still applies."
