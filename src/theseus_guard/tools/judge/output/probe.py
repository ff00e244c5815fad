"""The result of a probe, as text and JSON."""

from collections.abc import Iterator, Sequence

from theseus_guard.output.plain import counted, inert
from theseus_guard.tools.judge.probe import Probe, Trial

_LISTED = 20


def as_json(probe: Probe) -> dict[str, object]:
    trials = [trial._asdict() | {"error": trial.error or None} for trial in probe.rewrites]
    return probe._asdict() | {"rewrites": trials}


def as_text(probe: Probe) -> str:
    lines = [f"{probe.file} at {probe.commit[:7]}: {counted(probe.tests, 'test')}"]
    for trial in probe.rewrites:
        lines += _trial(trial)
    sections = {
        "Read the file as text": probe.readers,
        "Vacuous: read the file, and still pass when its code is gone": probe.vacuous,
        "Failed before any rewrite, so not judged": probe.already_failing,
        "Flaky, so not judged": probe.flaky,
        "The tests used the network": probe.network,
    }
    for title, names in sections.items():
        if names:
            lines += [f"{title}:", *_listed("  ", names)]
    lines += [f"warning: {warning}" for warning in probe.warnings]
    return "\n".join(map(inert, [*lines, _verdict(probe)]))


def _trial(trial: Trial) -> Iterator[str]:
    missing = [test for test in trial.vanished if test not in trial.skipped]
    fates = {"failed": trial.failed, "vanished": missing, "skipped": trial.skipped, "cleared": trial.cleared}
    counts = ", ".join(f"{len(tests)} {fate}" for fate, tests in fates.items() if tests)
    quiet = "same results" if trial.changed else "nothing to rewrite"
    yield f"  {trial.name:<9} {f'error: {trial.error}' if trial.error else counts or quiet}"
    for fate, tests in fates.items():
        # After a crash the missing tests are its victims, not pins.
        if not (trial.error and fate == "vanished"):
            yield from _listed(f"    {fate:<9}", tests)


def _listed(prefix: str, names: Sequence[str]) -> Iterator[str]:
    yield from (prefix + name for name in names[:_LISTED])
    if len(names) > _LISTED:
        yield f"{prefix}and {len(names) - _LISTED} more; --format json lists all"


def _verdict(probe: Probe) -> str:
    pins: set[str] = set()
    for trial in probe.rewrites:
        pins.update(trial.failed, trial.cleared, () if trial.error else trial.vanished)
    errors = sum(bool(trial.error) for trial in probe.rewrites)
    found = f"{counted(len(pins), 'test depends', 'tests depend')} on the text or the place of this code."
    if not errors:
        return found if pins else "No rewrite changed the result of a test."
    return f"{found if pins else 'No verdict:'} {counted(errors, 'rewrite')} ended in an error."
