"""The evidence on one pair of functions, and the verdict that it leads to, as text and as JSON."""

from theseus_guard.model import FunctionInFile
from theseus_guard.output.findings import place_json, place_text
from theseus_guard.output.plain import counted, inert
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.evidence import WHOLE, Evidence
from theseus_guard.rules.copies.exemptions import Exemption
from theseus_guard.rules.copies.explain import Explanation
from theseus_guard.rules.copies.idioms import SMALLEST_FUNCTION
from theseus_guard.rules.copies.verdict import (
    SAME_WORDS,
    THRESHOLDS,
    blocking_savings,
    least_shared,
    likelihood_of,
    score_terms,
)
from theseus_guard.settings import Settings

_SHOWN = {
    "shared": "tokens that agree in the best stretch, logging aside",
    "savings": "those, less the cost of what differs",
    "shared_values": "literals that agree",
    "other_values": "values that differ",
    "other_holes": "callees, members and statements that differ",
    "statements": "statements that agree",
    "logic": "conditions, loops and arithmetic that agree",
    "preamble": "1 if both begin with the stretch, and then part ways",
    "namesake": "share of their names that agrees, times the share that is saved",
    "variety": "distinct runs of four tokens, for each token",
    "agreeing": "tokens that agree anywhere",
    "cover": "share of the first function that agrees",
    "twin_cover": "share of the second function that agrees",
    "words": "cosine of their words",
    "siblings": "other functions that hold the stretch",
    "rule_files": "files that hold this small rule",
    "same_file": "1 if one file holds both",
}
_DOES = {"block": "blocks", "warn": "warns", "ask": "asks a coding agent"}


def _level(explanation: Explanation, settings: Settings) -> str | None:
    """Gives the level after the settings, as the gate would."""
    rule, level = explanation.verdict[:2]
    setting = settings.level(rule, explanation.pair.new.path)
    if level == "pass" or setting == "off":
        return None
    if level == "warn" and rule != "fragment":
        return setting  # a team may raise the rules that warn by default
    return max(level, setting, key=list(_DOES).index)


def _thresholds(evidence: Evidence, settings: Settings) -> dict[str, float]:
    return {
        **{f"{level}_likelihood": least for level, least in THRESHOLDS.items()},
        "block_savings": blocking_savings(settings),
        "warn_shared": least_shared(evidence, settings),
        "ask_words": SAME_WORDS,
        "whole_cover": WHOLE,
        "duplicate_tokens": settings.min_tokens,
        "duplicate_statements": settings.min_statements,
    }


def explanation_json(explanation: Explanation, settings: Settings) -> dict[str, object]:
    pair, verdict, duplicate, stretches = explanation
    level = _level(explanation, settings)
    evidence = {
        name: round(value, 2) if type(value) is float else value for name, value in pair.evidence._asdict().items()
    }
    return {
        "level": level,
        "rule": verdict.rule if level else None,
        "evidence": {**evidence, "likelihood": round(verdict.likelihood, 3), "duplicate": duplicate or None},
        "exemptions": [exemption.name for exemption in verdict.exemptions],
        "thresholds": _thresholds(pair.evidence, settings),
        "functions": [place_json(pair.new.place), place_json(pair.twin.place)],
        "stretches": list(map(place_json, stretches)),
    }


def explanation_text(explanation: Explanation, settings: Settings) -> str:
    pair, verdict, duplicate, stretches = explanation
    level = _level(explanation, settings)
    lines = [f"{verdict.rule}: {_DOES[level]}" if level else "This pair passes."]
    lines += [_size_text(pair.new, settings), _size_text(pair.twin, settings)]
    if duplicate:
        lines.append(f"Their hashes make them {duplicate} duplicates, whatever the score.")
    if stretches:
        here, there = (f"{one.path}:{one.line}-{one.end_line}" for one in stretches)
        lines.append(f"They agree best at {here} and {there}.")
    lines += ["", *_score_lines(pair.evidence), "", *_threshold_lines(pair.evidence, settings)]
    lines += list(map(_exemption_text, verdict.exemptions)) or ["No exemption lowers the level."]
    return "\n".join(map(inert, lines))


def _size_text(one: FunctionInFile, settings: Settings) -> str:
    under = "" if clones.floor_of(one.body, settings) else ", under the floor of a duplicate"
    return f"  {place_text(one.place)}: {one.body.tokens} tokens, {counted(one.body.statements, 'statement')}{under}"


def _score_lines(evidence: Evidence) -> list[str]:
    terms = score_terms(evidence)
    lines = [f"  {'evidence':14}{'value':>7}{'score':>7}", f"  {'start':14}{terms['start']:14.2f}"]
    for name, about in _SHOWN.items():
        term = f"{terms[name]:+7.2f}" if terms.get(name) else " " * 7
        lines.append(f"  {name:14}{round(getattr(evidence, name), 2):7g}{term}  {about}")
    return [*lines, f"  {'likelihood':14}{likelihood_of(evidence):7.3f}{sum(terms.values()):+7.2f}"]


def _threshold_lines(evidence: Evidence, settings: Settings) -> list[str]:
    block, warn, ask = THRESHOLDS.values()
    savings, shared = blocking_savings(settings), least_shared(evidence, settings)
    return [
        f"  block  from {block}, with savings of {savings}",
        f"         or those savings in {settings.min_statements} statements with no difference",
        "         or a duplicate once its logging is taken out",
        f"  warn   from {warn}, with {shared} shared",
        f"         or one edit from a block of the last two kinds, or a small rule in {clones.TINY_FILES} files",
        f"  ask    from {ask}",
        f"         or words of {SAME_WORDS} in another file, or all of a function of {SMALLEST_FUNCTION} tokens",
    ]


def _exemption_text(exemption: Exemption) -> str:
    effect = "passes" if exemption.at_most == "pass" else f"at most {exemption.at_most}s"
    return f"Exemption {exemption.name}: {exemption.about}. It {effect}."
