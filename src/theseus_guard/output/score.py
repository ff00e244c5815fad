"""The score of a ticket's prediction as terminal text, Markdown and JSON. Without a score, each is empty."""

from theseus_guard.messages import Message, joined, say
from theseus_guard.output import markdown
from theseus_guard.output.plain import inert
from theseus_guard.report.checklists import Score, ScoreLine

_TEXT_MARKS = {True: "[x]", False: "[ ]", None: "[?]"}
_MARKDOWN_MARKS = {True: "✅", False: "❌", None: "❔"}


def score_json(score: Score | None) -> dict[str, object]:
    if score is None:
        return {}
    ticket = {"path": score.ticket, "target": score.target, "edits": list(score.edits), "problem": score.problem}
    return {
        "ticket": ticket,
        "score": [line._asdict() for line in score.lines if line.holds is not None],
        "unscored": [line._asdict() for line in score.lines if line.holds is None],
    }


def _verdict(score: Score) -> Message:
    if score.problem:
        return say("not scored, because {}", score.problem)
    results = [line.holds for line in score.lines]
    tally = f"{results.count(True)} of {len(results) - results.count(None)} lines hold"
    return say(f"{tally}, {results.count(None)} not measured" if None in results else tally)


def _result(line: ScoreLine) -> Message:
    expected = f"at most {line.expected:,}" if line.at_most else f"{line.expected:,}"
    got = "not measured" if line.got is None else f"got {line.got:,}"
    result = say(f"expected {expected}, {got}")
    return say("{}; {}", result, line.note) if line.note else result


def _edits(score: Score) -> list[Message]:
    return [say("This change edits its own prediction: {}.", joined("; ", score.edits))] if score.edits else []


def score_lines(score: Score | None) -> list[str]:
    if score is None:
        return []
    rows = [f"  {_TEXT_MARKS[line.holds]} {line.name}: {_result(line)}" for line in score.lines]
    return [inert(line) for line in (f"Prediction of {score.ticket}: {_verdict(score)}", *rows, *_edits(score))]


def score_markdown(score: Score | None) -> list[str]:
    if score is None:
        return []
    title = f"**Prediction** of {markdown.code(score.ticket)}: {markdown.sentence(_verdict(score))}"
    rows = [
        f"- {_MARKDOWN_MARKS[line.holds]} {markdown.code(line.name)}: {markdown.sentence(_result(line))}"
        for line in score.lines
    ]
    return [title, "", *rows, *(f"- ⚠️ {markdown.sentence(edit)}" for edit in _edits(score))]
