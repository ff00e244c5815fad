"""The evidence on one pair of functions, and the verdict that it leads to, as text and as JSON."""

from theseus_guard.output.findings import place_json, place_text
from theseus_guard.output.plain import inert
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.evidence import WHOLE
from theseus_guard.rules.copies.exemptions import Exemption
from theseus_guard.rules.copies.explain import Explanation
from theseus_guard.rules.copies.verdict import (
    SAME_WORDS,
    SMALLEST_FUNCTION,
    THRESHOLDS,
    blocking_savings,
    helper_tokens,
    score_terms,
)
from theseus_guard.settings import Settings

_SHOWN = {
    "shared": "tokens that agree in the best stretch, logging aside",
    "savings": "those, less the cost of what differs",
    "shared_values": "literals that agree",
    "other_values": "values that differ",
    "other_holes": "callees, members and statements that differ",
    "branches": "conditions and loops",
    "variety": "distinct runs of four tokens, for each token",
    "cover": "share of the first function that agrees",
    "twin_cover": "share of the second function that agrees",
    "words": "cosine of their words",
    "siblings": "other functions that hold the stretch",
    "rule_files": "files that hold this small rule",
    "same_file": "",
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


def _thresholds(settings: Settings) -> dict[str, float]:
    return {
        **{f"{level}_likelihood": least for level, least in THRESHOLDS.items()},
        "block_savings": blocking_savings(settings),
        "warn_shared": settings.min_tokens,
        "warn_shared_of_a_whole_function": SMALLEST_FUNCTION,
        "warn_shared_of_a_whole_twin": helper_tokens(settings),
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
        "evidence": {**evidence, "likelihood": round(verdict.likelihood, 2), "duplicate": duplicate or None},
        "exemptions": [exemption.name for exemption in verdict.exemptions],
        "thresholds": _thresholds(settings),
        "functions": [place_json(pair.new.place), place_json(pair.twin.place)],
        "stretches": list(map(place_json, stretches)),
    }


def explanation_text(explanation: Explanation, settings: Settings) -> str:
    pair, verdict, duplicate, stretches = explanation
    level = _level(explanation, settings)
    lines = [f"{verdict.rule}: {_DOES[level]}" if level else "This pair passes."]
    for one in (pair.new, pair.twin):
        floor = clones.floor_of(one.body, settings)
        size = f"{one.body.tokens} tokens, {one.body.statements} statements{'' if floor else ', under the floor'}"
        lines.append(f"  {place_text(one.place)}: {size}")
    lines.append(f"Their hashes make them {duplicate} duplicates." if duplicate else "They are no duplicates by hash.")
    if stretches:
        lines.append(
            f"They agree best at {' and '.join(f'{one.path}:{one.line}-{one.end_line}' for one in stretches)}."
        )
    terms = score_terms(pair.evidence)
    lines += ["", f"  {'evidence':14}{'value':>7}{'score':>7}", f"  {'start':14}{terms['start']:14.2f}"]
    for name, about in _SHOWN.items():
        term = f"{terms[name] + 0:+7.2f}" if terms.get(name) else " " * 7
        lines.append(f"  {name:14}{round(getattr(pair.evidence, name), 2):7g}{term}  {about}".rstrip())
    lines += [
        "",
        f"The score of {sum(terms.values()):+.2f} is a likelihood of {verdict.likelihood:.2f}.",
        f"  block  from {THRESHOLDS['block']}, with savings of {blocking_savings(settings)}; "
        "or a duplicate, padding aside",
        f"  warn   from {THRESHOLDS['warn']}, with {settings.min_tokens} shared, or {helper_tokens(settings)} that "
        f"cover {WHOLE} of the second, or {SMALLEST_FUNCTION} of both; or a small rule in {clones.TINY_FILES} files",
        f"  ask    from {THRESHOLDS['ask']}; or from words of {SAME_WORDS}, in another file",
        *(map(_exemption_text, verdict.exemptions) if verdict.exemptions else ["No exemption lowers the level."]),
    ]
    return "\n".join(map(inert, lines))


def _exemption_text(exemption: Exemption) -> str:
    effect = "passes" if exemption.at_most == "pass" else f"at most {exemption.at_most}s"
    return f"Exemption {exemption.name}: {exemption.about}. It {effect}."
