"""The top of the comment: what a reviewer should do."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from theseus_guard.model import LEVEL_ORDER, Finding
from theseus_guard.output import mends, wording
from theseus_guard.output.comment_page import Context, Page, Section
from theseus_guard.output.findings import as_shown, can_be_accepted, family_row, own_lines, tally
from theseus_guard.output.markdown import code, collapsed, sentence
from theseus_guard.output.structure import first_few
from theseus_guard.report.runs import Copy
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas import relabels

if TYPE_CHECKING:
    from theseus_guard.report import Report
    from theseus_guard.report.overview import Worse
    from theseus_guard.rules.decisions.changes import DecisionChange

_RELATED = 2
_SENTENCES_IN_A_PARAGRAPH = 2
_LEADS = 3  # of each kind that is no finding, more than a few are not read
_FEW_SITES = 6
# Their related places are the settings, or the same place before the change.
_SELF_CONTAINED = ("areas", "reasons")


def verdict(findings: Sequence[Finding], context: Context) -> str:
    if any(finding.level == "block" for finding in findings):
        return f"### ⛔ Theseus Guard: {tally(findings)}{' (report only)' if context.report_only else ''}"
    return f"### ✅ Theseus Guard: {tally(findings)}"


def _finding(page: Page, finding: Finding) -> str:
    is_gone = finding.rule == "lock" and finding.message.endswith("deleted")
    where = page.link(finding.place, at_base=is_gone)
    line = f"- **{finding.rule}** {where}: {sentence(finding.message)}"
    if finding.level == "accepted":
        line += f"<br>Reason: {code(finding.reason)}"
    elif finding.related and RULES[finding.rule].check not in _SELF_CONTAINED:
        line += f". See {first_few(list(map(page.link, finding.related)), _RELATED)}"
    if finding.level == "block" and finding.id != relabels.WHOLE_EDIT:
        line += f" <sub>{finding.id}</sub>"
    details = [*map(code, own_lines(finding)), *_mend_lines(page, finding)]
    return "\n".join([line, *(f"  - {detail}" for detail in details)])


def _mend_lines(page: Page, finding: Finding) -> list[str]:
    if finding.level == "accepted":
        return []
    lines = list(map(sentence, mends.advice(finding)))
    if ids := mends.fixable_ids(finding):
        lines.append(f"To have it done: `{' '.join(['theseus fix', *ids, page.context.accept_flags]).strip()}`")
    if row := family_row(finding):
        lines.append(f"{mends.TO_LET_IT_GROW} {code(row, whole=True)}")
    return lines


def _remedies(blocking: Sequence[Finding]) -> list[str]:
    rules = {RULES[one.rule].help: one.rule for one in blocking if not one.restorable and not one.mend}
    is_mixed = len({finding.rule for finding in blocking}) > 1
    return [f"For {rule}: {remedy}" if is_mixed else remedy for remedy, rule in rules.items()]


def _way_out(page: Page, blocking: Sequence[Finding]) -> Section:
    flags = f" {page.context.accept_flags}".rstrip()
    sentences = _remedies(blocking)[:_LEADS]
    if any(finding.restorable for finding in blocking):
        sentences.append(f"`theseus restore{flags}` puts dropped reasons back.")
    # A map edit shows no id, so its command is the one shown.
    open_ids = [finding.id for finding in blocking if can_be_accepted(finding)]
    if open_ids:
        identity = relabels.WHOLE_EDIT if relabels.WHOLE_EDIT in open_ids else open_ids[0]
        command = f'`theseus accept {identity}{flags} --reason "…"`'
        sentences.append(f"If {'one' if blocking[1:] else 'it'} is deliberate, commit the result of {command}.")
    if len(sentences) > _SENTENCES_IN_A_PARAGRAPH:
        return ["**What to do**", "", *(f"- {one}" for one in sentences)]
    return [" ".join(sentences)] if sentences else []


def _varied_first(findings: Sequence[Finding]) -> list[Finding]:
    """Puts a few of each rule first, so that one rule with many does not fold the others away."""
    seen: Counter[str] = Counter()
    first, later = [], []
    for finding in findings:
        seen[finding.rule] += 1
        if seen[finding.rule] <= _LEADS:
            first.append(finding)
        else:
            later.append(finding)
    return first + later


def finding_sections(page: Page, findings: Sequence[Finding]) -> list[Section]:
    shown = as_shown(findings)
    by_level = {level: [finding for finding in shown if finding.level == level] for level in LEVEL_ORDER}
    line = partial(_finding, page)
    return [
        page.section("What blocks", by_level["block"], line),
        _way_out(page, by_level["block"]),
        page.section("Warnings", _varied_first(by_level["warn"]), line),
        page.section("Questions", by_level["ask"], line),
        page.section("Accepted in this change", by_level["accepted"], line),
    ]


def copy_line(page: Page, copy: Copy) -> str:
    return f"- {page.link(copy.place)}: {copy.lines:,} lines, word for word as in {page.link(copy.origin)}"


def _worse_line(page: Page, one: "Worse") -> str:
    return f"- {code(one.place.name)}: {wording.worse(one)}, at {page.link(one.place)}"


def _decision_line(page: Page, report: "Report", change: "DecisionChange") -> str:
    return f"- {wording.decision(change, code)}. {wording.reuse(report, change, sentence, page.link)}"


def _decisions(page: Page, report: "Report") -> Section:
    """Shows the decisions that an import would mend, then those with few sites. The rest are folded."""
    grown, in_view = wording.grown_decisions(report), []
    for change in grown:
        reuse = report.overview.reuses[change.after]
        is_plain = reuse.is_named or (reuse.mend is not None and reuse.mend.kind in ("call", "export"))
        if is_plain or (len(change.after) <= _FEW_SITES and change.detector != "record"):
            in_view.append((not is_plain, not change.before, change))
    shown = [change for *_, change in sorted(in_view, key=lambda row: row[:2])[:_LEADS]]
    line = partial(_decision_line, page, report)
    others = page.listed([change for change in grown if change not in shown], line)
    if not shown:
        return collapsed(f"{wording.GAINED_SITES}: {len(grown):,}", others)
    section = page.section(wording.GAINED_SITES, shown, line)
    return [*section, "", *collapsed(f"{len(grown) - len(shown):,} more", others)] if others else section


def lead_sections(page: Page, report: "Report") -> list[Section]:
    """Lists what no rule judges, and a reviewer may still want changed."""
    return [
        page.section("Functions that got much worse", report.overview.worse, partial(_worse_line, page), 2 * _LEADS),
        page.section("Copied lines", wording.untold_copies(report)[0], partial(copy_line, page), _LEADS),
        _decisions(page, report),
    ]
