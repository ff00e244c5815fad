"""The clauses of a ticket that say how to do the work, and how it is judged."""

from collections.abc import Iterator, Sequence

from theseus_guard.output.markdown import code
from theseus_guard.output.plain import command_line
from theseus_guard.tools.plan.brief import Brief
from theseus_guard.tools.plan.output.ticket.pieces import at, bullets, codes, fenced, question
from theseus_guard.tools.plan.prediction import TICKETS_FOLDER
from theseus_guard.tools.plan.surroundings import Use

_SHOWN_USES, _SHOWN_LINES = 25, 6
_NEWLINE = "\n"  # `splitlines` would also drop characters such as U+0085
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
    "consolidate": "Other decisions in the same files, and any redesign of the callers.",
    "untie": "Other knots, and any edit or renaming of the code that moves.",
    "rebuild": "Its callers, its signature, and any new behaviour.",
    "free-seam": "All production code. Clearing the target is the next change.",
}


def ticket_path(brief: Brief) -> str:
    prediction = brief.prediction
    return f"{TICKETS_FOLDER}{prediction.move}-{prediction.target}.md"


def where(brief: Brief) -> Iterator[str]:
    yield (
        f"Repository {code(brief.repository)}, at commit `{brief.prediction.base[:12]}`. Branch from a fresh main "
        "branch, and compare with that, not with the figures of this ticket."
    )
    if brief.is_ahead:
        yield "Some of the sites were read from staged files, which that commit does not hold."
    yield (
        f"Keep this ticket as `{ticket_path(brief)}`, and commit it with your answers before the work. "
        "The pull request is then scored against it, and any later edit of its front matter is shown."
    )


def order(brief: Brief) -> Iterator[str]:
    replay = "Run old and new code on the same inputs." if brief.python_files else "Run the tests of every caller."
    steps = (
        "Requirements: read every site and caller, and write down what each needs.",
        "Design: answer the questions, and correct the prediction in the front matter.",
        "Test conversions: see Tests.",
        f"Build: {_BUILD[brief.prediction.move]}",
        f"Replay: {replay}",
        "Measures: score the prediction.",
    )
    yield "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    yield "Make it one change, and write no production line before the design."


def _uses(uses: Sequence[Use], are_tests: bool = False) -> str:
    def row(use: Use) -> str:
        later = [str(line) for line in use.lines[1:_SHOWN_LINES]]
        also = f" (also {', '.join([*later, '…'] if len(use.lines) > _SHOWN_LINES else later)})" if later else ""
        pin = ", and may pin it by a patch or a read of its text" if are_tests and use.may_pin else ""
        return f"{at(use.path, use.lines[0])}{also} names {codes(use.names)}{pin}"

    return bullets(map(row, uses), _SHOWN_USES)


def _probe(brief: Brief, path: str) -> str:
    tests = [use.path for use in brief.tests if use.path.endswith(".py")][:_SHOWN_USES]
    command = command_line(["python", "-m", "pytest", "-q", *tests]) + " --junitxml={junit}"
    return command_line(["theseus", "probe", path, "--test", command])


def tests(brief: Brief) -> Iterator[str]:
    if brief.tests:
        yield "These tests name the sites. Others may reach them without a name."
        yield _uses(brief.tests, are_tests=True)
    else:
        yield "No test names a site."
        yield question("Which tests reach the sites through other code? If none does, write them first.")
    yield (
        "A test that reads the source or patches a private name is a pin. A pin goes only after its replacement, "
        "a test of behaviour, was shown to fail without the guard that it protects."
    )
    if brief.python_files and (brief.tests or brief.prediction.move == "free-seam"):
        yield "To find pins, with your own test command if it differs:"
        yield fenced([_probe(brief, path) for path in brief.python_files], kind="sh")
    if brief.prediction.move != "free-seam" and brief.tests:
        yield f"Convert pins in a change of their own: `theseus ticket {brief.subject.id} --move free-seam`."


def behaviour(brief: Brief) -> Iterator[str]:
    yield "Keep each caller's order of checks, its reads, its logs, the bytes of its replies and its stored keys."
    if brief.callers:
        yield "This source names the sites, or the functions that hold them:"
        yield _uses(brief.callers)
    else:
        yield "No other source names the sites. They may be entry points, or be called through a framework."
    yield question("What does anything outside this repository rely on here?")


def _commands(brief: Brief) -> Iterator[str]:
    yield f"base=$(git merge-base HEAD {brief.main_branch})"
    report = f'theseus report --base "$base" --ticket {ticket_path(brief)}'
    if not brief.python_files:
        yield report
    elif brief.prediction.move == "free-seam":
        results = {f"probe-{number}.json": path for number, path in enumerate(brief.python_files, 1)}
        yield from (f"{_probe(brief, path)} --format json > {result}" for result, path in results.items())
        yield " --probe ".join([report, *results])
    else:
        scaffold = " ".join(command_line(["--scaffold", place]) for place in brief.replayed)
        yield f'theseus replay {scaffold} --base "$base" > scenarios.py  # then read it, and fill its gaps'
        yield 'theseus replay scenarios.py --base "$base" --format json > replay.json'
        yield f"{report} --replay replay.json"


def measures(brief: Brief) -> Iterator[str]:
    move = brief.prediction.move
    yield "It is done when:"
    yield bullets([_DONE_WHEN[move], "No knot is new, and the area map is not edited.", "The tests pass."])
    if move != "free-seam" and brief.python_files:
        yield (
            "The expected result of the replay is zero differences. If you class a difference as a fix, "
            "raise `replay_differences`. Give `replay` the interpreter that has your dependencies with `--python`."
        )
    elif move != "free-seam":
        yield "The expected difference in behaviour is zero. `theseus replay` runs only Python, so tests must show it."
    yield "Commit the work, then run this. What it writes need not be committed."
    yield fenced(list(_commands(brief)), kind="sh")


def reasons(brief: Brief) -> Iterator[str]:
    if not brief.reasons:
        yield "No comment beside a site gives a reason or cites a ticket."
        return
    yield "Each of these moves with its code. Where copies become one, the survivor carries all that still hold."
    yield bullets(
        f"{at(path, reason.line)}\n{fenced(reason.text.split(_NEWLINE), indent='  ')}" for path, reason in brief.reasons
    )


def scope(brief: Brief) -> Iterator[str]:
    yield "Left out:"
    yield bullets([_LEFT_OUT[brief.prediction.move], "The area map, the settings and the locks."])
    yield question("What else did you find on the way? Write it down here, and leave it.")
