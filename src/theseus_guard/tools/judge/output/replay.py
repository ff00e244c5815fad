"""The result of a replay, as text and JSON."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from theseus_guard.output.plain import counted, inert
from theseus_guard.tools.judge.differences import Difference
from theseus_guard.tools.judge.replay import Replay
from theseus_guard.tools.judge.self_check import REQUIRED_PERCENT, SelfCheck

_WIDTH = 200


def as_json(replay: Replay) -> dict[str, object]:
    check = replay.self_check
    checked = check and {
        "ok": check.ok,
        "differences": [difference._asdict() for difference in check.differences],
        "mutants": [mutant._asdict() for mutant in check.mutants],
        "coverage": {"percent": check.coverage.percent, **check.coverage._asdict()},
    }
    return replay._asdict() | {"differences": [each._asdict() for each in replay.differences], "self_check": checked}


def as_text(replay: Replay) -> str:
    lines = list(_self_check(replay.self_check)) if replay.self_check else []
    tiers = ", ".join(f"{tier}: {number:,}" for tier, number in replay.tiers.items())
    heading = f"{replay.base[:7]} against {replay.head[:7]}: {counted(replay.inputs, 'input')}"
    lines += [f"{heading} ({tiers})" if tiers else heading, *_differences(replay.differences, "  ")]
    if any(replay.network.values()):
        lines.append("Network calls blocked: {base:,} in the old code, {head:,} in the new.".format(**replay.network))
    lines += [f"warning: {warning}" for warning in replay.warnings]
    if replay.differences:
        lines.append(f"{counted(len(replay.differences), 'kind')} of difference.")
    else:
        lines.append("No difference." if replay.ok else "No difference, but the self-check failed: do not rely on it.")
    return "\n".join(map(inert, lines))


def _differences(differences: Sequence[Difference], indent: str) -> Iterator[str]:
    for each in differences:
        where = f" at {each.where}" if each.where else ""
        yield f"{indent}{each.channel}: {each.kind}{where} ({counted(each.inputs, 'input')})"
        yield f"{indent}  input {_excerpt(each.input, 0)}"
        # Two long values are shown from just before they part.
        shared = sum(takewhile(bool, map(str.__eq__, each.base, each.head)))
        start = shared - _WIDTH // 4 if shared > _WIDTH * 3 // 4 else 0
        yield f"{indent}  old   {_excerpt(each.base, start)}"
        yield f"{indent}  new   {_excerpt(each.head, start)}"


def _excerpt(text: str, start: int) -> str:
    return ("..." if start else "") + text[start : start + _WIDTH] + ("..." if len(text) > start + _WIDTH else "")


def _self_check(check: SelfCheck) -> Iterator[str]:
    def row(ok: bool, text: str) -> str:
        return f"  {'ok  ' if ok else 'FAIL'} {text}"

    yield f"Self-check {'passed' if check.ok else 'failed'}:"
    yield row(not check.differences, f"old against old: {counted(len(check.differences), 'difference')}")
    yield from _differences(check.differences, " " * 7)
    yield from (row(mutant.ok, f"mutant {mutant.name}: {mutant.result}") for mutant in check.mutants)
    if not check.mutants:
        yield "       no MUTANTS are listed, so nothing shows that these inputs would catch a fault"
    coverage = check.coverage
    share = f"{coverage.percent}% ({coverage.covered} of {coverage.lines} lines; {REQUIRED_PERCENT}% needed)"
    yield row(coverage.ok, f"coverage of the old code: {share}")
    for path, lines in coverage.missing.items():
        yield _excerpt(f"       {path}: " + (f"never ran {', '.join(map(str, lines))}" if lines else "all ran"), 0)
