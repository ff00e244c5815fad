"""The stats as JSON, and as a page in terminal text or Markdown."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from theseus_guard.output import markdown, plain
from theseus_guard.output.findings import findings_json
from theseus_guard.output.plain import counted, inert
from theseus_guard.settings import SETTINGS_PATH
from theseus_guard.tools.stats.density import Density
from theseus_guard.tools.stats.measures import Stats

AsText = Callable[[str], str]  # makes repository text inert

_LISTED = 20
_MOMENTS = {"before": "Before", "set_up": "Set up", "now": "Now"}
_MEASURES = {"copies": "Copied functions", "parts": "Copied parts", "knots": "Knots", "reasons": "Reasons"}
_COLUMNS = {"accepted": "Accepted", "landed": "Landed", "landed_blocking": "Of those, blocking"}
_CLONE_COLUMNS = {"told": "Told here", "mended": "Mended here"}


class _Section(NamedTuple):
    title: str
    note: str = ""
    table: Sequence[Sequence[object]] = ()  # with its header
    items: Sequence[str] = ()


def day(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).date().isoformat()


def _density_json(density: Density) -> dict[str, object]:
    rates = {name: density.per_thousand_lines(name) for name in density.counts}
    about = {"commit": density.commit.id, "date": day(density.commit.time), "lines": density.lines}
    return {**about, **density.counts, "per_thousand_lines": rates}


def stats_json(stats: Stats) -> dict[str, object]:
    accepted = [
        {
            "id": ruling.entry.finding,
            "rule": ruling.entry.rule,
            "path": ruling.entry.path,
            "reason": ruling.entry.reason,
            "author": ruling.author,
            "commit": ruling.commit,
            "date": day(ruling.time),
        }
        for ruling in stats.rulings
    ]
    return {
        "set_up": stats.set_up.id if stats.set_up else None,
        "replayed": stats.replayed,
        "not_replayed": stats.not_replayed,
        "shallow": stats.is_shallow,
        "rules": stats.by_rule(),
        "accepted": accepted,
        "landed": [{"commit": one.commit.id, **findings_json([one.finding])[0]} for one in stats.landed],
        "density": {moment: _density_json(density) for moment, density in stats.densities.items()},
        "mostly_accepted": [one._asdict() for one in stats.mostly_accepted],
        "problems": stats.problems,
    }


def _period(stats: Stats) -> str:
    sentences = ["No commit sets the gate up."]
    if stats.set_up:
        sentences = [f"The gate was set up on {day(stats.set_up.time)}."]
    sentences.append(f"What landed with no ruling is from a replay of the last {counted(stats.replayed, 'commit')}.")
    if stats.not_replayed:
        sentences.append(f"For the {stats.not_replayed:,} before those, give --since.")
    if stats.is_shallow:
        sentences.append("This clone is shallow, so older commits are missing.")
    return " ".join(sentences)


def _rules_section(stats: Stats) -> _Section:
    columns = _COLUMNS | _CLONE_COLUMNS if stats.told else _COLUMNS
    rows = [[rule, *(row[name] for name in columns)] for rule, row in stats.by_rule().items()]
    if not rows:
        return _Section("Findings", f"{_period(stats)} Nothing was accepted, landed or told.")
    return _Section("Findings", _period(stats), [["Rule", *columns.values()], *rows])


def _density_section(stats: Stats) -> _Section:
    densities = stats.densities.values()
    rows = [
        ["", *(_MOMENTS[moment] for moment in stats.densities)],
        ["Date", *(day(one.commit.time) for one in densities)],
        ["Lines of source", *(f"{one.lines:,}" for one in densities)],
    ]
    for name, title in _MEASURES.items():
        rows.append([title, *(f"{one.per_thousand_lines(name) or 0:.2f} ({one.counts[name]:,})" for one in densities)])
    return _Section("Per thousand lines", "Counts are in brackets. Each commit is read under today's settings.", rows)


def _sections(stats: Stats, text: AsText) -> list[_Section]:
    advice = [
        f"{one.rule} in {text(one.folder + '/') if one.folder else 'the repository'}: "
        f"{one.accepted} of {one.findings} accepted. To quieten it: {text(one.setting)}"
        for one in stats.mostly_accepted
    ]
    accepted = [
        f"{day(one.time)} {one.commit[:10]} {one.entry.rule} in {text(one.entry.path)}, "
        f"by {text(one.author)}: {text(one.entry.reason)}"
        for one in stats.rulings
    ]
    landed = [
        f"{day(commit.time)} {commit.id[:10]} {finding.rule} at {text(f'{finding.path}:{finding.line}')}: "
        + text(str(finding.message))
        for commit, finding in stats.landed
        if finding.level == "block"
    ]
    unseen = f"What was mended in other clones is not counted. The settings are in {SETTINGS_PATH}."
    lists = [
        _Section("Mostly accepted", unseen, items=advice),
        _Section("Accepted", items=accepted),
        _Section("Landed, though it blocks", items=landed),
        _Section("Could not be read", items=list(map(text, stats.problems))),
    ]
    return [_rules_section(stats), _density_section(stats), *(section for section in lists if section.items)]


def _blocks(section: _Section, heading: str, table: list[str]) -> list[str]:
    items = [f"- {item}" for item in section.items[:_LISTED]]
    if len(section.items) > _LISTED:
        items.append(f"- and {len(section.items) - _LISTED:,} more, which --format json lists")
    return [block for block in (heading, section.note, "\n".join(table), "\n".join(items)) if block]


def stats_text(stats: Stats) -> str:
    parts = []
    for section in _sections(stats, inert):
        heading = f"{section.title}\n{'=' * len(section.title)}"
        parts.append("\n".join(_blocks(section, heading, plain.table(section.table))))
    return "\n\n".join(parts)


def stats_markdown(stats: Stats) -> str:
    blocks = ["### What the gate has done"]
    for section in _sections(stats, markdown.code):
        table = markdown.table(list(map(str, section.table[0])), section.table[1:]) if section.table else []
        blocks += _blocks(section, f"#### {section.title}", table)
    return "\n\n".join(blocks)
