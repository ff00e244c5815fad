"""The boilerplate study as text. The method comes before the number."""

from collections.abc import Sequence
from typing import Any

from theseus_guard.output.plain import counted, inert, table
from theseus_guard.tools.boilerplate.study import NORMALISATIONS, UNITS

_SHOWN = 20
_SKIPPED = {"binary": "binary or UTF-16", "untracked": "not tracked by git"}


def _choice(name: str, value: object) -> str:
    label = name.replace("_", " ")
    return f"{label} {'in' if value else 'out'}" if isinstance(value, bool) else f"{label} {value}"


def _figure(row: dict[str, Any]) -> tuple[str, str]:
    return "nothing to count" if row["share"] is None else f"{row['share']}%", f"{row['shared']:,} / {row['total']:,}"


def left_out(method: dict[str, Any]) -> list[tuple[str, str]]:
    """Each file that is skipped although nobody asked for that, and why."""
    return [(path, why) for key, why in _SKIPPED.items() for path in method[key]]


def _method_lines(method: dict[str, Any]) -> list[str]:
    skipped = [f"{counted(len(method[key]), 'file')} {key}" for key in ("excluded", *_SKIPPED) if method[key]]
    rows = {
        "Corpus": ", ".join(
            [f"{counted(method['files'], 'file')} in {', '.join(method['corpus'])}, from {method['source']}", *skipped]
        ),
        "Unit": UNITS[method["unit"]],
        "Normalisation": NORMALISATIONS[method["normalisation"]],
        "Threshold": f"shared when in at least {method['threshold']} of {method['files']} files",
        "Blank lines": "in" if method["blank_lines"] else "out",
        "Front matter": "in" if method["front_matter"] else "out",
    }
    return ["Method", *(inert(f"  {label:<14} {value}") for label, value in rows.items())]


def _listed(title: str, rows: Sequence[Sequence[object]]) -> list[str]:
    return (
        [title, *table(rows[:_SHOWN]), *[f"  and {len(rows) - _SHOWN:,} more"] * (len(rows) > _SHOWN)] if rows else []
    )


def _against_lines(against: dict[str, Any]) -> list[str]:
    rows = [
        (", ".join(_choice(*change) for change in row["changes"].items()) or "the method above", *_figure(row))
        for row in against["methods"]
    ]
    return _listed(
        f"{against['figure']}% is reproduced by:"
        if against["reproduced"]
        else f"No method gives {against['figure']}%. Nearest:",
        rows,
    )


def _population_lines(sides: Sequence[Sequence[str]], without_template: Sequence[str]) -> list[str]:
    if not sides:
        return ["The files form one population."]
    verdict = "Only some files follow a template" if without_template else "The files fall into two populations"
    lines = [f"{verdict}, so measure them apart:"]
    for side in sides:
        files = counted(len(side), "file") + " with no template of their own" * (side == without_template)
        lines.append(inert(f"  {files}: {', '.join(side[:5])}{', …' * (len(side) > 5)}"))
    return lines


def boilerplate_text(study: dict[str, Any]) -> str:
    share, counts = _figure(study)
    variations = [
        (_choice(row["choice"], row["value"]), *_figure(row), f"{row['change']:+}" if row["change"] else "")
        for row in study["sensitivity"]
    ]
    strings = counted(study["distinct_shared"], "distinct shared string")
    moved = ", ".join(name.replace("_", " ") for name in study["moved_by"])
    sections = [
        _method_lines(study["method"]),
        _listed("Left out", left_out(study["method"])),
        [f"Boilerplate: {share} ({counts} {study['method']['unit']}s), from {strings}."],
        _listed(
            "Distinguishing lines per file, fewest first",
            sorted(((row["path"], row["distinguishing"]) for row in study["files"]), key=lambda row: row[1]),
        ),
        _listed(
            "Recurring headings, and the files that hold each",
            [(row["heading"], row["files"]) for row in study["headings"]],
        ),
        [
            *_listed("Sensitivity, one choice at a time", variations),
            f"Moved the figure: {moved}." if moved else "No choice moved the figure.",
        ],
        _population_lines(study["populations"], study["without_template"]),
        _against_lines(study["against"]) if "against" in study else [],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)
