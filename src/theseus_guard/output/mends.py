"""The mend of a finding in words, for the terminal, the comment and a coding agent alike."""

import json
import posixpath
from collections.abc import Sequence

from theseus_guard.messages import Message, say
from theseus_guard.model import Difference, Finding, Mend
from theseus_guard.patterns import literal
from theseus_guard.rule_table import RULES

_SHOWN_DIFFERENCES = 4
_SHOWN_STEPS = 3
_LONGEST_TEXT = 120  # of one side of a difference
TO_LET_IT_GROW = "To let such a family grow, first merge this into .theseus/config.yaml, as a change of its own:"
OBSTACLES = {
    "language": "it is in another language",
    "platform": "it is written for another platform",
    "package": "its package is no dependency of this one",
    "circle": "the two files would load each other",
    "program": "it is a program or a component, and no module to import",
    "off-the-path": "this script would not find it",
    "forbidden": "the settings forbid that",
    "layer": "it is in a higher layer",
    "knot": "the two areas would import each other",
    "cycle": "that would close a cycle of areas",
    "knot-deepened": "that would deepen a knot",
}


def advice(finding: Finding) -> list[Message]:
    """Says what to do about a copy, and then what differs. It is empty for any other finding."""
    parts = [part for part in finding.parts or [finding] if part.mend]
    steps: dict[Message, Finding] = {}
    differences: dict[Difference, None] = {}
    for part in parts:
        assert part.mend
        steps.setdefault(_step(part, part.mend, with_import=len(parts) == 1), part)
        # Two ways of doing one job differ nearly everywhere.
        if part.rule != "same-job" or part.mend.kind == "parameterise":
            differences.update(dict.fromkeys(part.mend.differences))
    lines = list(steps)
    plans = {(part.mend.home, part.mend.kind in ("call", "export")) for part in parts if part.mend}
    if len(plans) == 1 and not plans.pop()[1]:
        # One function in one file serves them all, so it must take whatever differs in any of them.
        lines = [max(steps, key=lambda step: _has_differences(steps[step]))]
    elif len(steps) > 1:
        lines = [say("At {}: {}", f"{part.path}:{part.line}", step) for step, part in steps.items()]
    return _first(lines, _SHOWN_STEPS, "places") + _first(
        list(map(_difference, differences)), _SHOWN_DIFFERENCES, "differences"
    )


def _has_differences(finding: Finding) -> bool:
    return bool(finding.mend and finding.mend.differences)


def _first(lines: list[Message], count: int, plural: str) -> list[Message]:
    if len(lines) <= count + 1:
        return lines
    return [*lines[:count], say("And {} more " + plural + ".", len(lines) - count)]


def _step(finding: Finding, mend: Mend, with_import: bool) -> Message:
    if finding.rule == "drift":
        return say(RULES["drift"].help)
    if finding.rule == "decision" and not mend.home:
        return say("{}Move the decision to a file that both may import, and name that as its owner.", _obstacle(mend))
    if finding.rule == "decision" and mend.kind == "extract":
        return say("Use the rule as {} has it, exporting it if need be, and delete this copy.", mend.home)
    if finding.rule == "copied-data" and mend.home:
        return say("{}Keep one definition in {}, and use it in both places.", _obstacle(mend), mend.home)
    step = step_for(finding.path, mend if with_import else mend._replace(import_line=""))
    is_doubtful = finding.rule == "same-job" and mend.kind not in ("call", "export")
    return say("If they do one job, merge them. {}", step) if is_doubtful else step


def step_for(path: str, mend: Mend) -> Message:
    """Says what to do about a copy of code in this file."""
    if mend.kind != "call":
        return say("{}{}", _obstacle(mend), _merging(path, mend))
    if mend.import_line:
        return say("Call {} instead: {}", mend.twin.name, mend.import_line)
    return say("Call {} instead.", mend.twin.name)


def _obstacle(mend: Mend) -> Message:
    if mend.obstacle not in OBSTACLES:
        return say("")
    return say("{} cannot be imported here: {}. ", mend.twin.path, say(OBSTACLES[mend.obstacle]))


def _merging(path: str, mend: Mend) -> Message:
    home, name = mend.home, mend.twin.name
    if not home:
        return say("Keep one copy in a new file: there is no file for shared code that both places may import.")
    if mend.kind == "parameterise":
        return say("Keep one function in {}, and pass in what differs.", home)
    if mend.kind == "extract" and mend.differences:
        return say("Put the shared code in one function in {}, and pass in what differs.", home)
    if mend.kind == "extract":
        return say("Put the shared code in one function in {}, and call it from both places.", home)
    if home == mend.twin.path:
        return say("{} is the same, but private. Make it public in {}, and call it instead.", name, home)
    if home == path:
        return say("Keep this one, and call it in place of {} in {}.", name, mend.twin.path)
    return say("Move {} to {}, and call it from both places.", name, home)


def _difference(difference: Difference) -> Message:
    here, there = _where_they_differ(*difference)
    if here and there:
        return say("Differs: {} here, {} there", here, there)
    return say("Only here: {}", here) if here else say("Only there: {}", there)


def _where_they_differ(here: str, there: str) -> tuple[str, str]:
    """Cuts two long texts so that their first difference stays in view."""
    agreeing = len(posixpath.commonprefix([here, there]))
    start = agreeing - _LONGEST_TEXT // 4 if agreeing > _LONGEST_TEXT // 2 else 0

    def cut(text: str) -> str:
        end = start + _LONGEST_TEXT
        return ("…" if start else "") + text[start:end] + ("…" if text[end:] else "")

    return cut(here), cut(there)


def fixable_ids(finding: Finding) -> list[str]:
    """Gives the ids to pass to `theseus fix`, which are none unless it will succeed."""
    parts = finding.parts or [finding]
    ids = [part.id for part in parts if part.mend and part.mend.fixable]
    return [finding.id] if len(ids) == len(parts) else ids


def parallel_row(paths: Sequence[str]) -> str:
    """Gives the settings that would let a family in these files grow, as one line of YAML."""
    folders = {posixpath.dirname(path) for path in paths}
    patterns = sorted(map(literal, set(paths)))
    if len(patterns) > len(folders):
        patterns = [literal(path) for path in sorted(set(paths)) if "/" not in path]
        patterns += [f"{literal(folder)}/" for folder in sorted(folders) if folder]
    return f'duplicates: {{parallel: [{{paths: {json.dumps(patterns, ensure_ascii=False)}, reason: "…"}}]}}'


def mend_json(mend: Mend) -> dict[str, object]:
    return {
        "kind": mend.kind,
        "home": mend.home or None,
        "differences": [difference._asdict() for difference in mend.differences],
        "fixable": mend.fixable,
    } | ({"import": mend.import_line} if mend.import_line else {})
