"""Turns the evidence on a pair into a rule and a level.

1. A score gives the likelihood that a reviewer would ask for one copy, and the likelihood gives a level.
2. A stretch that is too small for a level does not get it. Whatever the score, a long paste blocks, and so does a
   duplicate that only padding hides. Either warns after a single edit, and so does a small rule in its third file.
3. The exemptions may lower the level.
"""

from math import exp, log1p
from typing import Literal, NamedTuple

from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.evidence import Evidence, Pair
from theseus_guard.rules.copies.exemptions import EXEMPTIONS, SLIGHT_SAVINGS, Exemption
from theseus_guard.rules.copies.idioms import SMALLEST_FUNCTION
from theseus_guard.settings import Settings

Level = Literal["block", "warn", "ask", "pass"]
LEVELS: tuple[Level, ...] = ("block", "warn", "ask", "pass")  # the strictest first

# The least likelihood for each level.
THRESHOLDS: dict[Level, float] = {"block": 0.75, "warn": 0.36, "ask": 0.08}
SAME_WORDS = 0.55  # from this cosine on, a function in another file is asked about whatever its score


class Verdict(NamedTuple):
    rule: str
    level: Level
    likelihood: float
    exemptions: tuple[Exemption, ...] = ()  # those that lowered the level


class Judged(NamedTuple):
    pair: Pair
    verdict: Verdict
    is_on_lines: bool = False  # a question on some lines, and not on the function that holds them


def score_terms(evidence: Evidence) -> dict[str, float]:
    """Gives what each kind of evidence adds to the log-odds. The weights were fitted to labelled history."""
    return {
        "start": -4.2,
        "savings": 1.1 * log1p(evidence.savings * evidence.new_share / 10),
        "shared_values": 0.6 * log1p(evidence.shared_values),
        "other_values": -0.65 * log1p(evidence.other_values),
        "logic": 0.9 * log1p(evidence.logic),
        "preamble": -0.9 * evidence.preamble,
        "namesake": 2.3 * evidence.namesake,
    }


def likelihood_of(evidence: Evidence) -> float:
    return 1 / (1 + exp(-sum(score_terms(evidence).values())))


def could_be_told(evidence: Evidence, with_questions: bool) -> bool:
    """Tells whether a pair is worth judging. Its circumstances take time to find, and cannot raise its score."""
    if evidence.is_whole or evidence.same_rule or evidence.savings >= SLIGHT_SAVINGS:
        return True
    if with_questions and _is_worth_a_question(evidence):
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
    return max(2 * settings.min_tokens, SLIGHT_SAVINGS)


def _level_of(pair: Pair, likelihood: float, settings: Settings) -> Level:
    if _blocks(pair, likelihood, settings):
        return "block"
    if _warns(pair, likelihood, settings):
        return "warn"
    return "ask" if likelihood >= THRESHOLDS["ask"] or _is_worth_a_question(pair.evidence) else "pass"


def _blocks(pair: Pair, likelihood: float, settings: Settings) -> bool:
    evidence = pair.evidence
    if likelihood >= THRESHOLDS["block"] and _is_large(evidence, settings):
        return True
    if not evidence.holes and _is_a_long_paste(evidence, settings):
        return True
    return pair.new != pair.twin and clones.are_duplicates_without_padding(pair.new.body, pair.twin.body, settings)


def _warns(pair: Pair, likelihood: float, settings: Settings) -> bool:
    evidence = pair.evidence
    if likelihood >= THRESHOLDS["warn"] and evidence.shared >= least_shared(evidence, settings):
        return True
    if evidence.holes <= 1 and (_is_a_long_paste(evidence, settings) or _is_nearly_a_duplicate(pair, settings)):
        return True  # one edit must not be enough to silence a block
    return evidence.rule_files >= clones.TINY_FILES


def _is_large(evidence: Evidence, settings: Settings) -> bool:
    return evidence.savings * evidence.new_share >= blocking_savings(settings)


def _is_a_long_paste(evidence: Evidence, settings: Settings) -> bool:
    return _is_large(evidence, settings) and evidence.statements >= settings.min_statements


def _is_nearly_a_duplicate(pair: Pair, settings: Settings) -> bool:
    """Two that stand side by side in one file are often meant as a pair, so they are left to the score."""
    evidence, bodies = pair.evidence, (pair.new.body, pair.twin.body)
    if not evidence.is_complete or evidence.same_file or bodies[0].values != bodies[1].values:
        return False
    return all(clones.floor_of(body, settings) for body in bodies)


def _is_worth_a_question(evidence: Evidence) -> bool:
    """A rewrite may share no run of tokens. Neighbours in one file share their words whatever they do."""
    has_the_same_words = evidence.words >= SAME_WORDS and not evidence.same_file
    is_all_again = evidence.is_all_of_either and evidence.savings >= SMALLEST_FUNCTION
    return has_the_same_words or is_all_again or evidence.spells_out_the_twin


def least_shared(evidence: Evidence, settings: Settings) -> int:
    """Gives the tokens that a warning needs. Where they are all of a function, its size is left to the score."""
    if evidence.is_whole:
        return 0
    if evidence.is_all_of_either:
        return max(0, settings.min_tokens - SMALLEST_FUNCTION)
    return settings.min_tokens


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
