"""The clauses of a ticket that say how to do the work, and how it is judged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from theseus_guard.output.markdown import code
from theseus_guard.output.plain import command_line
from theseus_guard.tools.plan.brief import Brief
from theseus_guard.tools.plan.judged import Judged
from theseus_guard.tools.plan.output.ticket.pieces import SHOWN_ROWS, at, bullets, codes, fenced, question
from theseus_guard.tools.plan.prediction import TICKETS_FOLDER
from theseus_guard.tools.plan.surroundings import Use

_SHOWN_LINES = 6
_BUILD = {
    "consolidate": "Write the rule once in its owner, point every other site at it, and delete the copies.",
    "untie": "Move the code, mend the imports, and leave no re-export behind.",
    "rebuild": "Write the new code from the design, not by editing the old.",
    "free-seam": "Change no production line.",
}
_DONE_WHEN = {
    "consolidate": "The sites are as few as predicted, and no copy was merely edited out of the count.",
    "untie": "The knot is gone, and all moved code is identical.",
    "rebuild": "The worst complexity and the decision points have fallen. Above 60% verbatim, say why no better "
    "structure was available.",
    "free-seam": "Only tests have changed, and none of them pins the text or the place of the code.",
}
_LEFT_OUT = {
    "consolidate": "other decisions in the same files, and any redesign of the callers.",
    "untie": "other knots, and any edit or renaming of the code that moves.",
    "rebuild": "its callers, its signature, and any new behaviour.",
    "free-seam": "all production code, as clearing the target is the next change.",
}


def ticket_path(brief: Brief) -> str:
    prediction = brief.prediction
    return f"{TICKETS_FOLDER}{prediction.move}-{prediction.target}.md"


def where(brief: Brief) -> Iterator[str]:
    yield (
        f"Repository {code(brief.repository)}, at commit `{brief.prediction.base[:12]}`. Branch from a fresh main "
        "branch, and compare with that, not with the figures of this ticket. Commit this ticket with your answers "
        f"as `{ticket_path(brief)}` before the work: the pull request is then scored against it."
    )
    if brief.is_ahead:
        yield "Some of the sites were read from staged files, which that commit does not hold."


def order(brief: Brief) -> Iterator[str]:
    replay = "Run old and new code on the same inputs." if brief.judged else "Run the tests of every caller."
    steps = (
        "Requirements: read every site and caller, and write down what each needs.",
        "Design: answer the questions and correct the front matter. Write no production line before this.",
        "Test conversions: see Tests.",
        f"Build: {_BUILD[brief.prediction.move]}",
        f"Replay: {replay}",
        "Measures: score the prediction. All of this is one change.",
    )
    yield "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))


def _uses(uses: Sequence[Use], are_tests: bool = False) -> str:
    def row(use: Use) -> str:
        later = [str(line) for line in use.lines[1:_SHOWN_LINES]]
        also = f" (also {', '.join([*later, '…'] if len(use.lines) > _SHOWN_LINES else later)})" if later else ""
        pin = ", and may pin it by a patch or a read of its text" if are_tests and use.may_pin else ""
        return f"{at(use.path, use.lines[0])}{also} names {codes(use.names)}{pin}"

    return bullets(map(row, uses), SHOWN_ROWS)


def _probe(judged: Judged, path: str) -> str:
    return command_line(["theseus", "probe", path, "--test", judged.test_command])


def tests(brief: Brief) -> Iterator[str]:
    is_for_pins = brief.prediction.move == "free-seam"
    if brief.tests:
        yield "These tests name the sites. Others may reach them without a name."
        yield _uses(brief.tests, are_tests=True)
    else:
        yield question("No test names a site. Which reach them through other code? If none does, write them first.")
    if not brief.tests and not is_for_pins:
        return
    pins = (
        "A test that reads the source or patches a private name is a pin. A pin goes only after its replacement, "
        "a test of behaviour, was shown to fail without the guard that it protects."
    )
    if not is_for_pins:
        pins += f" To find pins and convert them first: `theseus ticket {brief.subject.id} --move free-seam`."
    elif brief.judged:
        pins += " The probes under Measures find pins; give them your own test command if it differs."
    yield pins


def behaviour(brief: Brief) -> Iterator[str]:
    keep = "Keep each caller's order of checks, its reads, its logs, the bytes of its replies and its stored keys."
    if brief.callers:
        yield f"{keep} This source names the sites, or the functions that hold them:"
        yield _uses(brief.callers)
    else:
        yield f"{keep} No other source names the sites: they may be entry points, or be called through a framework."
    yield question("What does anything outside this repository rely on here?")


def _commands(brief: Brief) -> Iterator[str]:
    yield f"base=$(git merge-base HEAD {brief.main_branch})"
    report = f'theseus report --base "$base" --ticket {ticket_path(brief)}'
    judged = brief.judged
    if judged is None:
        yield report
    elif brief.prediction.move == "free-seam":
        results = {f"probe-{number}.json": path for number, path in enumerate(judged.files, 1)}
        yield from (f"{_probe(judged, path)} --format json > {result}" for result, path in results.items())
        yield " --probe ".join([report, *results])
    else:
        scaffold = " ".join(command_line(["--scaffold", place]) for place in judged.functions)
        # Given as an argument, an edited file is never overwritten.
        yield f'theseus replay {judged.scenarios} {scaffold} --base "$base"  # then read it, and fill its gaps'
        yield f'theseus replay {judged.scenarios} --base "$base" --format json > replay.json'
        yield f"{report} --replay replay.json"


def measures(brief: Brief) -> Iterator[str]:
    move = brief.prediction.move
    done_when = [_DONE_WHEN[move], "No knot is new, the area map is not edited, and the tests pass."]
    if move != "free-seam" and brief.judged:
        done_when.append("The replay shows zero differences. If you class one as a fix, raise `replay_differences`.")
    elif move != "free-seam":
        done_when.append("Tests show zero differences in behaviour; `theseus replay` does not run this language.")
    yield "It is done when:"
    yield bullets(done_when)
    how = "Commit the work, then run this. What it writes need not be committed."
    if move != "free-seam" and brief.judged and brief.judged.scenarios.endswith(".py"):
        how += " Give `replay` the interpreter that has your dependencies with `--python`."
    yield how
    yield fenced(list(_commands(brief)), kind="sh")


def reasons(brief: Brief) -> Iterator[str]:
    if not brief.reasons:
        yield "No comment beside a site gives a reason or cites a ticket."
        return
    yield "Each of these moves with its code. Where copies become one, the survivor carries all that still hold."
    places = defaultdict(list)
    for path, reason in brief.reasons:
        places[reason.text].append(at(path, reason.line))
    # `splitlines` would also drop characters such as U+0085.
    quoted = {text: fenced(text.split("\n"), indent="  ") for text in places}
    yield bullets(f"{', '.join(places[text])}\n{quoted[text]}" for text in places)


def scope(brief: Brief) -> Iterator[str]:
    yield f"Left out: {_LEFT_OUT[brief.prediction.move]} So are the area map, the settings and the locks."
    yield question("What else did you find on the way? Write it down here, and leave it.")
