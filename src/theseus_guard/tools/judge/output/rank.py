"""The record of attempts, as text, Markdown and JSON."""

from collections.abc import Callable, Iterator

from theseus_guard.output import markdown
from theseus_guard.output.plain import counted, inert, table
from theseus_guard.tools.judge.rank import Ranking
from theseus_guard.tools.judge.standings import Attempt, Score

_LABELS = {"green": "green", "passed": "tests passed", "mutation": "mutation score", "lines": "source lines"}
_HEADINGS = ("Attempt", "Commit", "Place", "Suite", "Passed", "Failed", "Skipped", "Mutation", "Lines")

Quote = Callable[[str], str]


def as_json(ranking: Ranking) -> dict[str, object]:
    return {
        "base": ranking.base,
        "order": ranking.order,
        "attempts": [_attempt_json(attempt) | {"rank": place} for place, attempt in ranking.attempts],
        "dropped": [_attempt_json(attempt) for attempt in ranking.dropped],
        "disqualified": [attempt._asdict() for attempt in ranking.disqualified],
        "spread": {
            name: {"best": _number(best), "worst": _number(worst), "spread": _gap(best, worst)}
            for name, (best, worst) in ranking.spread.items()
        },
        "warnings": ranking.warnings,
    }


def _attempt_json(attempt: Attempt) -> dict[str, object]:
    mutation = attempt.mutation and attempt.mutation._asdict() | {"score": _number(attempt.mutation.score)}
    errors = {"error": attempt.error or None, "mutation_error": attempt.mutation_error or None}
    return attempt._asdict() | errors | {"mutation": mutation}


def _number(score: Score) -> float:
    """A count as it is, and a share in percent."""
    return score if isinstance(score, int) else round(float(score * 100), 1)


def _gap(best: Score, worst: Score) -> float:
    return _number(max(best, worst) - min(best, worst))


def as_text(ranking: Ranking) -> str:
    return "\n".join([_rule(ranking), *table([_HEADINGS, *_rows(ranking, str)]), *_remarks(ranking, inert)])


def as_markdown(ranking: Ranking) -> str:
    commands = {"Test": ranking.rule.rank_test, "Mutation": ranking.rule.rank_mutation}
    blocks = [
        ["# Record of attempts"],
        [_rule(ranking)],
        [f"- {name} command: {markdown.code(command)}" for name, command in commands.items() if command],
        markdown.table(_HEADINGS, _rows(ranking, markdown.code)),
        [f"- {remark}" for remark in _remarks(ranking, markdown.code)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _rule(ranking: Ranking) -> str:
    criteria = [("fewer " if name == "lines" else "") + _LABELS[name] for name in ranking.order]
    return f"Attempts from {ranking.base[:7]}, ranked by: {', '.join(criteria) or 'nothing'}."


def _rows(ranking: Ranking, quote: Quote) -> Iterator[list[str]]:
    for place, each in [*ranking.attempts, *(("dropped", attempt) for attempt in ranking.dropped)]:
        suite = "error" if each.error else "green" if each.green else "red"
        cells = [place, suite, each.passed, each.failed, each.skipped, _mutation(each), each.lines]
        yield [quote(each.branch), each.commit[:7], *map(str, cells)]
    for out in ranking.disqualified:
        yield [quote(out.branch), out.commit[:7], "disqualified", *["-"] * (len(_HEADINGS) - 3)]


def _mutation(attempt: Attempt) -> str:
    if attempt.mutation is None:
        return "-"
    killed, total, not_run = attempt.mutation
    return f"{_number(attempt.mutation.score)}% ({killed}/{total}{f', {not_run} not run' if not_run else ''})"


def _remarks(ranking: Ranking, quote: Quote) -> Iterator[str]:
    for name, (best, worst) in ranking.spread.items():
        unit, points = ("%", " points") if name == "mutation" else ("", "")
        ends = f"best {_number(best)}{unit}, worst {_number(worst)}{unit}"
        yield f"Spread in {_LABELS[name]}: {_gap(best, worst)}{points} ({ends})."
    for out in ranking.disqualified:
        yield f"{quote(out.branch)} is disqualified: it changed the locked {', '.join(map(quote, out.locked_files))}."
    for each in ranking.dropped:
        yield f"{quote(each.branch)} is dropped: it passes {counted(each.passed, 'test')}, under half the leader's."
    for each in [*(attempt for _, attempt in ranking.attempts), *ranking.dropped]:
        yield from (f"{quote(each.branch)}: {quote(error)}" for error in (each.error, each.mutation_error) if error)
        if each.locked_not_run and not each.error:
            tests = counted(len(each.locked_not_run), "locked test")
            yield f"{quote(each.branch)} did not run {tests}, such as {quote(each.locked_not_run[0])}."
    yield from (f"warning: {quote(warning)}" for warning in ranking.warnings)
