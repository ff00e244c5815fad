"""`settings`, `unreadable` and `out-of-scope`: what weakens the gate is said aloud, whichever check runs."""

from collections.abc import Iterable, Iterator, Sequence

from theseus_guard import patterns
from theseus_guard.messages import Message, joined, say
from theseus_guard.model import Finding, Lines, Place
from theseus_guard.repo.attributes import attribute_files, marking_lines
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rule_table import RULES
from theseus_guard.rules import MAX_RELATED, finding_id
from theseus_guard.settings import SETTINGS_PATH, Settings
from theseus_guard.source.languages import PARSED_SUFFIXES

_SHORTEST_FUNCTION = 4  # lines; a part this long may be a function that the grammar did not even find
_LISTED_PARTS = 3


def _unreadable(path: str, line: int, message: Message) -> Finding:
    return Finding(finding_id("unreadable", path), "unreadable", path, line or 1, message)


def _in_words(parts: Sequence[Lines]) -> str:
    spans = ", ".join(f"{first}-{last}" if last > first else str(first) for first, last in parts[:_LISTED_PARTS])
    if len(parts) == 1 and parts[0][0] == parts[0][1]:
        return f"line {spans} is"
    return f"lines {spans} and more are" if len(parts) > _LISTED_PARTS else f"lines {spans} are"


def is_misread(snapshot: Snapshot, path: str) -> bool:
    """Tells whether the errors of a file are more likely the grammar's than the author's.

    Those are so common that each cannot have a warning.
    """
    facts = snapshot.facts(path)
    return bool(snapshot.language(path).misreads and facts.broken and not facts.is_unclosed)


def _spoiled_functions(snapshot: Snapshot, path: str) -> list[Lines]:
    starts = [function.line for function in snapshot.facts(path).functions]
    return [
        (first, last)
        for first, last in snapshot.broken_lines(path)
        if last - first + 1 >= _SHORTEST_FUNCTION or any(first <= start <= last for start in starts)
    ]


def _faulty(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    if problem := snapshot.problem(path):
        facts = snapshot.facts(path)
        if facts.broken:
            message = say(f"{_in_words(facts.broken)} not fully checked: {{}}", problem)
            yield _unreadable(path, facts.error_line, message)
        else:
            yield _unreadable(path, facts.error_line, say("not checked: {}", problem))


def unreadable_files(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[Finding]:
    """One finding for each file, but one in all for those that a grammar misreads."""
    misread: list[Place] = []
    for path in paths:
        if is_misread(snapshot, path):
            misread += (Place(path, first) for first, _ in _spoiled_functions(snapshot, path))
        else:
            yield from _faulty(snapshot, path)
    if misread:
        first, *others = misread
        more = f", nor {len(others)} more in the repository" if others else ""
        message = say(f"not fully checked: the grammar cannot read this function{more}")
        yield _unreadable(first.path, first.line, message)._replace(related=tuple(others[:MAX_RELATED]))


def _touched_and_misread(change: Change, path: str, old_path: str) -> Iterator[Finding]:
    """A part that the base has word for word, and as often, is none of this change's business."""
    lines = ["".join(line.split()) for line in change.head.text(path).split("\n")]
    before = "".join(change.base.text(old_path).split()) if old_path in change.base.files else ""
    after, touched = "".join(lines), []
    for first, last in _spoiled_functions(change.head, path):
        part = "".join(lines[first - 1 : last])
        if after.count(part) > before.count(part):
            touched.append((first, last))
    if touched:
        cause = f"the grammar fails there, perhaps because of {change.head.language(path).misreads}"
        yield _unreadable(path, touched[0][0], say(f"{_in_words(touched)} not fully checked: {cause}"))


def _unreadable_changes(change: Change) -> Iterator[Finding]:
    for path, cause in change.first_read.items():
        message = say("not checked, as its old version could not be read ({}); see that no comment was lost", cause)
        yield _unreadable(path, 1, message)
    for path in change.new_sources:
        if is_misread(change.head, path):
            yield from _touched_and_misread(change, path, change.old_paths.get(path, path))
        else:
            yield from _faulty(change.head, path)


def _generated_from_birth(change: Change) -> Iterator[Finding]:
    """Names the new files that are exempt, unless the base had a mark waiting for them."""
    head = change.head
    born = [file.path for file in change.files if not file.old_path and head.is_readable(file.path)]
    born = [path for path in born if head.scope.kind(path) in ("source", "other")]
    expected = change.base.marks.among([path for path in born if head.is_marked_generated(path)])
    for path in born:
        if head.is_marked_generated(path):
            if path not in expected:
                yield _unreadable(path, 1, say("not checked: it is newly marked as generated, by .gitattributes"))
        elif head.is_parsed(path) and head.facts(path).generated:
            yield _unreadable(path, 1, say("not checked: it is newly marked as generated, by its content"))


def _new_marks(change: Change) -> Iterator[Finding]:
    """A mark on old source exempts it from the next change on, as a new `exclude` would."""
    base, head = change.base, change.head
    for path in filter(head.has_new_header, change.new_sources):
        message = say("this file now says that it is generated; it is not checked from the next change on")
        yield Finding(finding_id("settings", path), "settings", path, 1, message)
    newly_marked = sorted(path for path in head.marked_files if head.is_parsed(path))
    related = tuple(Place(path, 1) for path in newly_marked[:MAX_RELATED])
    edited = attribute_files(dict.fromkeys(change.paths, ""))
    for path in edited:
        old, new = (marking_lines(side.content(path)) if path in side.files else [] for side in (base, head))
        if old != new or newly_marked:
            message = say("the marks of generated or vendored code change; they apply from the next change on")
            yield Finding(finding_id("settings", path, *new), "settings", path, 1, message, related)
    if edited:
        return
    for path in newly_marked:
        message = say("this file has moved under a mark of generated code; it is not checked from the next change on")
        yield Finding(finding_id("settings", path), "settings", path, 1, message)


def _settings_in_subfolders(change: Change) -> Iterator[Finding]:
    for path in sorted(change.paths & change.head.files.keys()):
        is_settings = path.endswith((f"/{SETTINGS_PATH}", "/.theseus/config.yml"))
        # Settings inside a folder of tests or of vendored code are another project's.
        if is_settings and change.head.scope.kind(f"{path.rpartition('.theseus/')[0]}any.py") == "source":
            message = say(f"settings in a subfolder are not read; use `overrides` in the top-level {SETTINGS_PATH}")
            yield Finding(finding_id("settings", path), "settings", path, 1, message)


def _new_outside(change: Change) -> set[str]:
    """The new files that a convention leaves out, and no word of the settings."""
    head = change.head
    arrivals = (file for file in change.files if file.path.endswith(PARSED_SUFFIXES) and file.path != file.old_path)
    return {
        file.path
        for file in arrivals
        if head.scope.kind(file.path) in ("test", "excluded")
        and not patterns.last_match(change.settings.exclude, file.path)
        and (not file.old_path or change.base.in_scope(file.old_path))
    }


def _out_of_scope(change: Change) -> Iterator[Finding]:
    head = change.head
    outside = _new_outside(change) if change.settings.is_on("out-of-scope") else set()
    if not outside:
        return
    for path in change.new_sources:
        for written in head.imports(path):
            if not outside or written.test:
                continue
            imported = outside.intersection(head.resolve(path, written) or ())
            outside -= imported
            by_hand = [one for one in sorted(imported) if not _is_generated(head, one)]
            if by_hand:
                yield _imports_the_unchecked(head, Place(path, written.line), by_hand)


def _is_generated(snapshot: Snapshot, path: str) -> bool:
    return snapshot.is_marked_generated(path) or snapshot.facts(path).generated


def _imports_the_unchecked(head: Snapshot, importer: Place, files: Sequence[str]) -> Finding:
    taken_for = "a test" if head.scope.kind(files[0]) == "test" else "vendored or generated code"
    return Finding(
        finding_id("out-of-scope", files[0]),
        "out-of-scope",
        importer.path,
        importer.line,
        say("imports the new file {}, which is not checked because its path marks it as {}", files[0], say(taken_for)),
        related=tuple(Place(file, 1) for file in files[:MAX_RELATED]),
    )


def _differences(change: Change) -> list[str]:
    """Names the settings that change. The area map is left out, since it has rules of its own."""
    old, new = change.base_settings, change.head_settings
    if (old.layers, old.forbid) != (new.layers, new.forbid):
        old = _with_new_area_names(old, change)
    named = old.named_levels() | new.named_levels()  # the levels of other rules only follow these
    differences = []
    for rule in RULES:
        if rule in named and old.level(rule) != new.level(rule):
            differences.append(f"{rule} {old.level(rule)} → {new.level(rule)}")
    for field in Settings._fields:
        if field not in ("areas", "rules") and getattr(old, field) != getattr(new, field):
            differences.append(field.replace("rank_", "rank."))
    return differences


def _with_new_area_names(settings: Settings, change: Change) -> Settings:
    from theseus_guard.rules.areas.boundaries import renamed_rows
    from theseus_guard.rules.areas.labels import Labels

    renamed, forbid = Labels(change).renamed, []
    for row in settings.forbid:
        sources, targets = renamed_rows((row.sources, row.targets), renamed)
        forbid.append(row._replace(sources=sources, targets=targets))
    return settings._replace(layers=renamed_rows(settings.layers, renamed), forbid=tuple(forbid))


def check(change: Change) -> Iterator[Finding]:
    if differences := _differences(change):
        message = say("the settings change ({}); they apply from the next change on", joined(", ", differences))
        yield Finding(finding_id("settings", *differences), "settings", SETTINGS_PATH, 1, message)
    yield from _unreadable_changes(change)
    yield from _settings_in_subfolders(change)
    yield from _new_marks(change)
    yield from _generated_from_birth(change)
    yield from _out_of_scope(change)
