"""`theseus knots` and `theseus shape`."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    add_revision,
    open_workspace,
    show,
    show_json,
    unread_json,
    unread_text,
)
from theseus_guard.output import structure
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report.shape import file_shapes
from theseus_guard.rules.areas.knots import import_map, without_its_map
from theseus_guard.rules.unread import unread_files, unread_line
from theseus_guard.settings import SETTINGS_PATH
from theseus_guard.source.languages import unseen_imports


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    add_format(parser)


def _knots_arguments(parser: ArgumentParser) -> None:
    _add_arguments(parser)
    parser.add_argument("--all", action="store_true", help="list every knot and link, even past one screen")
    parser.add_argument("--folders", action="store_true", help="infer the areas from folders, in place of the map")


def _map_notice(workspace: Workspace, args: Namespace) -> list[str]:
    """Whoever is editing the map expects to see the one on disk."""
    if args.revision or args.config or args.folders:
        return []
    if workspace.git.run("ls-files", "--modified", "--others", "--", SETTINGS_PATH):
        return [f"This is the staged map. {SETTINGS_PATH} has edits that are not staged; `git add` it to see them."]
    is_committed = not workspace.git.run("diff", "--cached", "--name-only", "--", SETTINGS_PATH)
    return [] if is_committed else ["This is the staged map, which is not committed yet."]


def _unseen(snapshot: Snapshot) -> list[str]:
    unread = unread_line(unread_files(snapshot, snapshot.files))
    return [*unseen_imports(snapshot, snapshot.candidates), *([unread] if unread else [])]


def _knots(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        if args.folders:
            snapshot = without_its_map(snapshot)
        imports, inferred = import_map(snapshot), snapshot.area_map.inferred
        unseen, notice = _unseen(snapshot), _map_notice(workspace, args)
        if args.format == "json":
            about = {"inferred": inferred, "notes": [*unseen, *notice]}
            show_json(structure.import_map_json(imports) | about | unread_json(snapshot))
        else:
            text = structure.import_map_text if args.all else structure.import_map_screen
            show("\n".join([text(imports, inferred, unseen) + unread_text(snapshot), *notice]))
    return CLEAN


def _shape(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        files = file_shapes(snapshot, snapshot.sources)
        if args.format == "json":
            show_json(structure.file_shapes_json(files) | unread_json(snapshot))
        else:
            show(structure.file_shapes_text(files) + unread_text(snapshot))
    return CLEAN


COMMANDS = {"knots": Command(_knots_arguments, _knots), "shape": Command(_add_arguments, _shape)}
