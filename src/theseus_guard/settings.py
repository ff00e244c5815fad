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
        "acceptance",
        "exclude",
        "include_tests",
        "rules",
        "duplicates",
        "reasons",
        "rank",
    ),
    "areas": ("name", "paths"),
    "duplicates": ("min_statements", "min_tokens", "parallel"),
    "parallel": ("paths", "reason"),
    "reasons": ("tickets",),
    "rank": ("test", "mutation", "order", "timeout"),
}


class Settings(NamedTuple):
    areas: tuple[Area, ...] = ()
    exclude: tuple[Pattern, ...] = ()
    include_tests: bool = False
    rules: tuple[tuple[str, str], ...] = ()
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

    def level(self, rule: str) -> str:
        named = dict(self.rules)
        if rule in named:
            return named[rule]
        default, ceiling = RULES[rule].default, RULES[rule].never_above
        return max(default, self.level(ceiling), key=LEVELS.index) if ceiling else default


def parse_settings(content: bytes, file: str = SETTINGS_PATH) -> Settings:
    top = yamlfile.load(content, file).mapping(KEYS[""])
    absent = Value(None, file, 1, "")
    duplicates, reasons, rank = (top.get(key, absent).mapping(KEYS[key]) for key in ("duplicates", "reasons", "rank"))
    if "version" in top:
        top["version"].number()
    readers: dict[str, tuple[Value | None, Callable[[Value], object]]] = {
        "areas": (top.get("areas"), lambda value: tuple(map(_area, value.items()))),
        "exclude": (top.get("exclude"), _patterns),
        "include_tests": (top.get("include_tests"), Value.flag),
        "rules": (top.get("rules"), _levels),
        "min_statements": (duplicates.get("min_statements"), Value.number),
        "min_tokens": (duplicates.get("min_tokens"), Value.number),
        "parallel": (duplicates.get("parallel"), lambda value: tuple(map(_family, value.items()))),
        "tickets": (reasons.get("tickets"), lambda value: tuple(map(_ticket_pattern, value.items()))),
        "rank_test": (rank.get("test"), Value.text),
        "rank_mutation": (rank.get("mutation"), Value.text),
        "rank_order": (rank.get("order"), lambda value: tuple(item.choice(RANK_CRITERIA) for item in value.items())),
        "rank_timeout": (rank.get("timeout"), Value.number),
        "acceptance": (top.get("acceptance"), lambda value: value.choice(ACCEPTANCE)),
    }
    given: dict[str, Any] = {field: read(value) for field, (value, read) in readers.items() if value}
    settings = Settings(**given)
    return settings._replace(layers=_layers(top["layers"], settings.areas)) if "layers" in top else settings


def settings_from_json(data: list[Any]) -> Settings:
    """The inverse of `json.dumps(settings)`, which lets a warm run skip importing ruamel.yaml and pathspec."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    def revived(rows: Any) -> tuple[Pattern, ...]:
        return tuple(Pattern(*row) for row in rows)

    plain = Settings(*frozen(data))
    return plain._replace(
        areas=tuple(Area(name, revived(paths)) for name, paths in plain.areas),
        exclude=revived(plain.exclude),
        parallel=tuple(map(revived, plain.parallel)),
    )


def _area(value: Value) -> Area:
    fields = value.mapping(KEYS["areas"], required=KEYS["areas"])
    if fields["name"].text() == UNMAPPED:
        fields["name"].fail(f"'{UNMAPPED}' names the files that no area claims; choose another name")
    return Area(fields["name"].text(), _patterns(fields["paths"]))


def _layers(value: Value, areas: Sequence[Area]) -> tuple[tuple[str, ...], ...]:
    rows = [row.items() if isinstance(row.data, list) else [row] for row in value.items()]
    names = list(dict.fromkeys(area.name for area in areas))
    seen = set()
    for item in (item for row in rows for item in row):
        name = item.text()
        if not names:
            item.fail("'layers' orders the areas of the map, so it needs 'areas'; `theseus init` proposes them")
        if name not in names:
            item.fail(f"no area is called '{name}'; {yamlfile.nearest(name, names)}")
        if name in seen:
            item.fail(f"'{name}' stands in 'layers' twice")
        seen.add(name)
    return tuple(tuple(item.text() for item in row) for row in rows)


def _family(value: Value) -> tuple[Pattern, ...]:
    fields = value.mapping(KEYS["parallel"], required=KEYS["parallel"])
    fields["reason"].text()
    return _patterns(fields["paths"])


def _levels(value: Value) -> tuple[tuple[str, str], ...]:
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
