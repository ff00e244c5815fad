"""`.theseus/ledger/decisions/`: what `theseus decide` named or dismissed, one file for each ruling."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from theseus_guard import yamlfile
from theseus_guard.ledger.entries import DECISIONS_FOLDER
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.decision import DETECTORS, Site
from theseus_guard.yamlfile import Value

OTHER_TARGETS = ("knot", "function")  # these can be dismissed too, and are known by their id alone
_KEYS = ("version", "id", "name", "owner", "dismissed", "label", "detector", "says", "fingerprints", "sites", "apart")


class Mark(NamedTuple):
    """What lets a decision be recognised after moves, edits and parser upgrades."""

    detector: str
    versions: tuple[tuple[str, ...], ...] = ()  # the terms of each spelling, the usual one first; for code, its words
    labels: tuple[tuple[str, str], ...] = ()  # the path and name of each site
    fingerprints: tuple[str, ...] = ()  # of function bodies
    apart: tuple[str, ...] = ()  # digests of look-alikes that the census gave to another group

    def lists(self, site: Site) -> bool:
        return (site.path, site.name) in self.labels


class Ruling(NamedTuple):
    id: str
    label: str
    mark: Mark
    name: str = ""
    owner: str = ""
    dismissed: str = ""  # why; empty for a named decision


def is_ruling_file(path: str) -> bool:
    return path.startswith(DECISIONS_FOLDER) and path.endswith(".yaml")


def render_ruling(ruling: Ruling) -> tuple[str, bytes]:
    """Gives the path and the content of the ruling's file."""
    mark = ruling.mark
    fields: dict[str, object] = {
        "version": yamlfile.FORMAT_VERSION,
        "id": ruling.id,
        "name": ruling.name,
        "owner": ruling.owner,
        "dismissed": ruling.dismissed,
        "label": ruling.label,
        "detector": mark.detector,
        "sites": [{"path": path, "name": name} if name else {"path": path} for path, name in mark.labels],
        "says": [_on_one_line(terms) for terms in mark.versions],
        "fingerprints": " ".join(mark.fingerprints),
        "apart": " ".join(mark.apart),
    }
    stem = re.sub(r"[^a-z0-9]+", "-", ruling.name.lower()).strip("-")[:40] or ("named" if ruling.name else "dismissed")
    content = yamlfile.dump({key: value for key, value in fields.items() if value})
    return f"{DECISIONS_FOLDER}{stem}-{ruling.id}.yaml", content


def _on_one_line(terms: Sequence[str]) -> object:
    from ruamel.yaml.comments import CommentedSeq

    row = CommentedSeq(terms)
    row.fa.set_flow_style()
    return row


def parse_ruling(path: str, content: bytes) -> Ruling:
    document = yamlfile.load(content, path)
    fields = document.mapping(_KEYS, required=("version", "id", "detector"))
    if "dismissed" not in fields:
        document.mapping(_KEYS, required=("name", "owner", "says"))
    texts = {key: fields[key].text() if key in fields else "" for key in ("label", "name", "owner", "dismissed")}
    detector = fields["detector"].choice((*DETECTORS, *(OTHER_TARGETS if texts["dismissed"] else ())))

    def items(key: str) -> list[Value]:
        return fields[key].items() if key in fields else []

    def words(key: str) -> tuple[str, ...]:
        return tuple(fields[key].text().split()) if key in fields else ()

    versions = tuple(_terms(detector, row) for row in items("says"))
    sites = tuple(_path_and_name(row) for row in items("sites"))
    mark = Mark(detector, versions, sites, words("fingerprints"), words("apart"))
    return Ruling(fields["id"].text(), mark=mark, **texts)


def _terms(detector: str, row: Value) -> tuple[str, ...]:
    terms = tuple(term.text() for term in row.items())
    if detector in ("constant", "comparison") and len(terms) != 2:
        row.fail(f"each item of 'says' must be a name and a value for a {detector}")
    return terms


def _path_and_name(row: Value) -> tuple[str, str]:
    fields = row.mapping(("path", "name"), required=("path",))
    return fields["path"].text(), fields["name"].text() if "name" in fields else ""


def _from_json(row: list[Any]) -> Ruling:
    identity, label, (detector, versions, labels, fingerprints, apart), *rest = row
    mark = Mark(detector, tuple(map(tuple, versions)), tuple(map(tuple, labels)), tuple(fingerprints), tuple(apart))
    return Ruling(identity, label, mark, *rest)


def rulings_in(snapshot: Snapshot, paths: Iterable[str] | None = None) -> dict[str, Ruling]:
    """Reads the rulings, by path. They are cached, since loading the YAML library costs a hook a third of its time."""

    def read(path: str) -> Ruling:
        return _from_json(snapshot.remember("ruling", path, lambda content: parse_ruling(path, content)))

    return {path: read(path) for path in sorted(filter(is_ruling_file, snapshot.files if paths is None else paths))}
