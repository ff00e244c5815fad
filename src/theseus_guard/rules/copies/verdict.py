"""Turns the evidence on a pair into a rule and a level. Every threshold of that decision is in this file.

1. A score gives the likelihood that a reviewer would ask for one copy, and the likelihood gives a level.
2. Whatever the score, a duplicate that only padding hides blocks, and a small rule in its third file warns.
   A stretch that is too small for a level does not get it.
3. The exemptions may lower the level.
"""

from math import exp, log1p
from typing import Literal, NamedTuple

from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.evidence import Evidence, Pair
from theseus_guard.rules.copies.exemptions import EXEMPTIONS, Exemption
from theseus_guard.settings import Settings

Level = Literal["block", "warn", "ask", "pass"]
LEVELS: tuple[Level, ...] = ("block", "warn", "ask", "pass")  # the strictest first

# The least likelihood for each level.
THRESHOLDS: dict[Level, float] = {"block": 0.88, "warn": 0.47, "ask": 0.11}
SAME_WORDS = 0.6  # from this cosine on, a function in another file is asked about whatever its score
SMALLEST_FUNCTION = 20  # tokens; a smaller one is not worth sharing


class Verdict(NamedTuple):
    rule: str
    level: Level
    likelihood: float
    exemptions: tuple[Exemption, ...] = ()  # those that lowered the level


class Judged(NamedTuple):
    pair: Pair
    verdict: Verdict


def score_terms(evidence: Evidence) -> dict[str, float]:
    """Gives what each kind of evidence adds to the log-odds. The weights were fitted to labelled history."""
    return {
        "start": -4.2,
        "savings": 1.5 * log1p(evidence.savings * evidence.new_share / 10),
        "shared_values": 0.9 * log1p(evidence.shared_values),
        "other_values": -0.5 * log1p(evidence.other_values),
        "siblings": -0.6 * log1p(evidence.siblings),
        "same_file": -1.0 * evidence.same_file,
        "words": 2.2 * evidence.words,
    }


def likelihood_of(evidence: Evidence) -> float:
    return 1 / (1 + exp(-sum(score_terms(evidence).values())))


def could_be_told(evidence: Evidence, with_questions: bool) -> bool:
    """Tells whether a pair is worth judging. Its circumstances take time to find, and cannot raise its score."""
    if evidence.is_whole or evidence.same_rule or (with_questions and _has_the_same_words(evidence)):
        return True
    return likelihood_of(evidence) >= THRESHOLDS["ask" if with_questions else "warn"]


def judge(pair: Pair, settings: Settings) -> Verdict:
    likelihood = likelihood_of(pair.evidence)
    level = _level_of(pair, likelihood, settings)
    milder = LEVELS[LEVELS.index(level) + 1 :]
    exemptions = tuple(one for one in EXEMPTIONS if one.at_most in milder and one.applies(pair))
    level = max([level, *(one.at_most for one in exemptions)], key=LEVELS.index)
    return Verdict(_rule_of(pair, level), level, likelihood, exemptions)


def blocking_savings(settings: Settings) -> int:
    """Gives the tokens that a blocked copy must save. They rise with `min_tokens`, and do not fall with it."""
    return 2 * max(settings.min_tokens, Settings().min_tokens)


def _level_of(pair: Pair, likelihood: float, settings: Settings) -> Level:
    evidence = pair.evidence
    if likelihood >= THRESHOLDS["block"] and evidence.savings >= blocking_savings(settings):
        return "block"
    if pair.new != pair.twin and clones.are_duplicates_without_padding(pair.new.body, pair.twin.body, settings):
        return "block"
    if likelihood >= THRESHOLDS["warn"] and evidence.shared >= least_shared(evidence, settings):
        return "warn"
    if evidence.rule_files >= clones.TINY_FILES:
        return "warn"
    return "ask" if likelihood >= THRESHOLDS["ask"] or _has_the_same_words(evidence) else "pass"


def _has_the_same_words(evidence: Evidence) -> bool:
    """A rewrite may share no run of tokens. Neighbours in one file share their words whatever they do."""
    return evidence.words >= SAME_WORDS and not evidence.same_file


def least_shared(evidence: Evidence, settings: Settings) -> int:
    """Gives the tokens that a warning needs. Fewer will do where the mend is to call a function that exists."""
    if evidence.is_whole:
        return SMALLEST_FUNCTION
    if evidence.repeats_all_of_twin:
        return max(SMALLEST_FUNCTION, settings.min_tokens - SMALLEST_FUNCTION)
    if evidence.same_file:
        return 2 * settings.min_tokens  # about eight lines
    is_verbatim = evidence.other_values + evidence.other_holes == 0
    return settings.min_tokens if is_verbatim else 3 * settings.min_tokens // 2


def _rule_of(pair: Pair, level: Level) -> str:
    """Names the rule after what was aligned: a part, a whole function, or too little to count as either."""
    if level in ("ask", "pass"):
        return "same-job"
    if pair.evidence.rule_files >= clones.TINY_FILES and level == "warn":
        return "similar"
    if not pair.evidence.is_whole or pair.new == pair.twin or pair.new.function.anonymous:
        return "fragment"
    if level == "block":
        return "near-copy"
    is_small = min(pair.new.body.statements, pair.twin.body.statements) < clones.FEW_STATEMENTS
    return "same-job" if is_small else "similar"
