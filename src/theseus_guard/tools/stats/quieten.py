"""Finds the rules, and the folders, whose findings are mostly accepted. There the gate costs more than it gives."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.rule_table import RULES
from theseus_guard.settings import Settings

_FEWEST_ACCEPTANCES = 3
_QUIETER = {"block": "warn", "warn": "ask"}


class Outcome(NamedTuple):
    """What became of one finding: it was accepted, or else it was mended or it landed."""

    rule: str
    folder: str
    is_accepted: bool


class MostlyAccepted(NamedTuple):
    rule: str
    folder: str  # empty for the whole repository
    accepted: int
    findings: int
    setting: str


def _setting(rule: str, folder: str, level: str) -> str:
    rules = f"rules: {{{rule}: {level}}}"
    if not folder:
        return rules
    return f"overrides: [{{paths: [{json.dumps(patterns.literal(f'{folder}/'), ensure_ascii=False)}], {rules}}}]"


def _deepest_first(outcomes: Sequence[Outcome]) -> list[str]:
    """Lists each folder that holds an accepted finding at any depth. The root comes last."""
    folders: set[str] = set()
    for outcome in outcomes:
        if outcome.is_accepted and outcome.folder:
            names = outcome.folder.split("/")
            folders.update("/".join(names[:depth]) for depth in range(1, len(names) + 1))
    return [*sorted(folders, key=lambda folder: (-folder.count("/"), folder)), ""]


def _is_under(outcome: Outcome, folder: str) -> bool:
    return not folder or f"{outcome.folder}/".startswith(f"{folder}/")


def mostly_accepted(outcomes: Sequence[Outcome], settings: Settings) -> list[MostlyAccepted]:
    """Names the narrowest folders first. What those explain is not counted again for a wider one."""
    found = []
    for rule in RULES:
        rest = [outcome for outcome in outcomes if outcome.rule == rule]
        for folder in _deepest_first(rest):
            inside = [outcome for outcome in rest if _is_under(outcome, folder)]
            accepted = sum(outcome.is_accepted for outcome in inside)
            if accepted < _FEWEST_ACCEPTANCES or 2 * accepted <= len(inside):
                continue
            rest = [outcome for outcome in rest if not _is_under(outcome, folder)]
            # Once the team has followed this advice, it is not given again.
            level = settings.level(rule, f"{folder}/any" if folder else "")
            if level == RULES[rule].default and level in _QUIETER:
                setting = _setting(rule, folder, _QUIETER[level])
                found.append(MostlyAccepted(rule, folder, accepted, len(inside), setting))
    return found
