"""`.theseus/config.yaml`: what it may hold, and what applies when it is silent."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from theseus_guard import patterns, yamlfile
from theseus_guard.area_map import UNMAPPED, Area
from theseus_guard.patterns import Pattern
from theseus_guard.rule_table import LEVELS, RULES
from theseus_guard.yamlfile import Value

SETTINGS_PATH = ".theseus/config.yaml"
RANK_CRITERIA = ("green", "passed", "mutation", "lines")
ACCEPTANCE = ("any", "approved")

KEYS = {
    "": (
        "version",
        "areas",
        "layers",
        "forbid",
        "acceptance",
        "exclude",
        "include_tests",
        "rules",
        "overrides",
        "duplicates",
        "reasons",
        "rank",
    ),
    "areas": ("name", "paths", "loose"),
    "forbid": ("from", "to", "reason"),
    "overrides": ("paths", "rules"),
    "duplicates": ("min_statements", "min_tokens", "parallel"),
    "parallel": ("paths", "reason"),
    "reasons": ("tickets", "cues"),
    "rank": ("test", "mutation", "order", "timeout"),
}

RuleLevels = tuple[tuple[str, str], ...]  # pairs of a rule and its level


class Forbidden(NamedTuple):
    """No area among `sources` may import one among `targets`, other than itself."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    reason: str


class Override(NamedTuple):
    """Other levels for the findings in some files."""

    paths: tuple[Pattern, ...]
    rules: RuleLevels


class Settings(NamedTuple):
    areas: tuple[Area, ...] = ()
    exclude: tuple[Pattern, ...] = ()
    include_tests: bool = False
    rules: RuleLevels = ()
    min_statements: int = 5
    min_tokens: int = 40
    parallel: tuple[tuple[Pattern, ...], ...] = ()
    tickets: tuple[str, ...] | None = None
    rank_test: str = ""
    rank_mutation: str = ""
    rank_order: tuple[str, ...] = RANK_CRITERIA
    rank_timeout: int = 600
    layers: tuple[tuple[str, ...], ...] = ()  # rows of areas, top first
    acceptance: str = "any"
    forbid: tuple[Forbidden, ...] = ()
    overrides: tuple[Override, ...] = ()
    cues: tuple[str, ...] = ()  # a team's own words of cause

    def named_levels(self, path: str = "") -> dict[str, str]:
        """Gives the levels that the settings name for a file. The last override that matches wins."""
        named = dict(self.rules)
        for override in self.overrides:
            if path and patterns.last_match(override.paths, path):
                named.update(override.rules)
        return named

    def level(self, rule: str, path: str = "") -> str:
        """Gives the level of a rule in a file. Without a path, no override applies."""
        named = self.named_levels(path)
        if rule in named:
            return named[rule]
        default, ceiling = RULES[rule].default, RULES[rule].never_above
        return max(default, self.level(ceiling, path), key=LEVELS.index) if ceiling else default

    def is_on(self, rule: str) -> bool:
        """Tells whether a rule may speak of any file at all, so that a check can skip one that cannot."""
        related = (rule, RULES[rule].never_above)
        overridden = [level for override in self.overrides for name, level in override.rules if name in related]
        return any(level != "off" for level in (self.level(rule), *overridden))


def parse_settings(content: bytes, file: str = SETTINGS_PATH) -> Settings:
    top = yamlfile.load(content, file).mapping(KEYS[""])
    absent = Value(None, file, 1, "")
    duplicates, reasons, rank = (top.get(key, absent).mapping(KEYS[key]) for key in ("duplicates", "reasons", "rank"))
    if "version" in top:
        top["version"].number()
    areas = _each(_area)(top["areas"]) if "areas" in top else ()
    names = list(dict.fromkeys(area.name for area in areas))
    # Each field of `Settings`, with where it is written and how it is read.
    readers: dict[str, tuple[Value | None, Callable[[Value], object]]] = {
        "layers": (top.get("layers"), lambda value: _layers(value, names)),
        "forbid": (top.get("forbid"), _each(lambda row: _forbidden(row, names))),
        "acceptance": (top.get("acceptance"), lambda value: value.choice(ACCEPTANCE)),
        "exclude": (top.get("exclude"), _patterns),
        "include_tests": (top.get("include_tests"), Value.flag),
        "rules": (top.get("rules"), _levels),
        "overrides": (top.get("overrides"), _each(_override)),
        "min_statements": (duplicates.get("min_statements"), Value.number),
        "min_tokens": (duplicates.get("min_tokens"), Value.number),
        "parallel": (duplicates.get("parallel"), _each(_parallel_row)),
        "tickets": (reasons.get("tickets"), _each(_ticket_pattern)),
        "cues": (reasons.get("cues"), _each(Value.text)),
        "rank_test": (rank.get("test"), Value.text),
        "rank_mutation": (rank.get("mutation"), Value.text),
        "rank_order": (rank.get("order"), _each(lambda item: item.choice(RANK_CRITERIA))),
        "rank_timeout": (rank.get("timeout"), Value.number),
    }
    given: dict[str, Any] = {field: read(value) for field, (value, read) in readers.items() if value}
    return Settings(areas, **given)


def settings_from_json(data: list[Any]) -> Settings:
    """Undoes `json.dumps(settings)`, which lets a warm run skip importing ruamel.yaml and pathspec."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    def as_patterns(rows: Any) -> tuple[Pattern, ...]:
        return tuple(Pattern(*row) for row in rows)

    plain = Settings(*frozen(data))
    return plain._replace(
        areas=tuple(Area(name, as_patterns(paths), loose) for name, paths, loose in plain.areas),
        exclude=as_patterns(plain.exclude),
        parallel=tuple(map(as_patterns, plain.parallel)),
        forbid=tuple(Forbidden(*row) for row in plain.forbid),
        overrides=tuple(Override(as_patterns(paths), rules) for paths, rules in plain.overrides),
    )


def _each(read: Callable[[Value], Any]) -> Callable[[Value], tuple[Any, ...]]:
    """Makes a reader for a list out of a reader for one item."""
    return lambda value: tuple(map(read, value.items()))


def _area(value: Value) -> Area:
    fields = value.mapping(KEYS["areas"], required=("name", "paths"))
    if fields["name"].text() == UNMAPPED:
        fields["name"].fail(f"'{UNMAPPED}' names the files that no area claims; choose another name")
    return Area(fields["name"].text(), _patterns(fields["paths"]), "loose" in fields and fields["loose"].flag())


def _one_or_more(value: Value) -> list[Value]:
    return value.items() if isinstance(value.data, list) else [value]


def _area_name(value: Value, names: Sequence[str], key: str) -> str:
    name = value.text()
    if not names:
        value.fail(f"'{key}' names areas of the map, so it needs 'areas'; `theseus init` proposes them")
    if name not in names:
        value.fail(f"no area is called '{name}'; {yamlfile.nearest(name, names)}")
    return name


def _layers(value: Value, names: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    rows = [_one_or_more(row) for row in value.items()]
    seen = set()
    for row in rows:
        for item in row:
            name = _area_name(item, names, "layers")
            if name in seen:
                item.fail(f"'{name}' stands in 'layers' twice")
            seen.add(name)
    return tuple(tuple(item.text() for item in row) for row in rows)


def _forbidden(value: Value, names: Sequence[str]) -> Forbidden:
    fields = value.mapping(KEYS["forbid"], required=("from", "to"))

    def areas_under(key: str) -> tuple[str, ...]:
        items = _one_or_more(fields[key])
        if not items:
            fields[key].fail(f"'{key}' must name an area")
        return tuple(_area_name(item, names, "forbid") for item in items)

    return Forbidden(areas_under("from"), areas_under("to"), fields["reason"].text() if "reason" in fields else "")


def _override(value: Value) -> Override:
    fields = value.mapping(KEYS["overrides"], required=KEYS["overrides"])
    return Override(_patterns(fields["paths"]), _levels(fields["rules"]))


def _parallel_row(value: Value) -> tuple[Pattern, ...]:
    fields = value.mapping(KEYS["parallel"], required=KEYS["parallel"])
    fields["reason"].text()
    return _patterns(fields["paths"])


def _levels(value: Value) -> RuleLevels:
    return tuple(sorted((rule, level.choice(LEVELS)) for rule, level in value.mapping(RULES).items()))


def _patterns(value: Value) -> tuple[Pattern, ...]:
    return tuple(map(_pattern, value.items()))


def _pattern(value: Value) -> Pattern:
    text = value.text()
    if re.search(r"\\(\w|$)", text):
        value.fail(f"bad pattern '{text}': folders are separated by /, on Windows too")
    try:
        # Git would let "./src/" match nothing, which nobody who types it means.
        return patterns.translate(re.sub(r"^(!?)\./", r"\1/", text))
    except ValueError as error:
        value.fail(f"bad pattern '{text}': {error}")


def _ticket_pattern(value: Value) -> str:
    text = value.text()
    try:
        if re.compile(text).match(""):
            value.fail(f"bad ticket pattern '{text}': it matches empty text")
    except re.error as error:
        value.fail(f"bad ticket pattern '{text}': {error}")
    return text
