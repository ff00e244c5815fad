"""`.theseus/locks.yaml`: the SHA-256 of each file that no change may edit."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from theseus_guard import yamlfile
from theseus_guard.model import TheseusError
from theseus_guard.yamlfile import Value

LOCKS_PATH = ".theseus/locks.yaml"


def parse_locks(content: bytes) -> dict[str, str]:
    """The digest of each locked path."""
    top = yamlfile.load(content, LOCKS_PATH).mapping(("version", "locks"), required=("version",))
    top["version"].number()
    locks = {}
    items = top["locks"].items() if "locks" in top else []
    for item in items:
        fields = item.mapping(("path", "sha256"), required=("path", "sha256"))
        if not re.fullmatch("[0-9a-f]{64}", fields["sha256"].text()):
            fields["sha256"].fail("'sha256' must be 64 hexadecimal digits")
        locks[fields["path"].text()] = fields["sha256"].text()
    return locks


def render_locks(locks: Mapping[str, str]) -> bytes:
    rows = [{"path": path, "sha256": sha256} for path, sha256 in sorted(locks.items())]
    return yamlfile.dump({"version": yamlfile.FORMAT_VERSION, "locks": rows})


def with_locks(content: bytes | None, wanted: Mapping[str, str]) -> bytes:
    """The file with these locks added or updated, and every other byte as it was."""
    if content is None:
        return render_locks(wanted)
    locks = parse_locks(content)
    top = yamlfile.load(content, LOCKS_PATH).mapping(("version", "locks"))
    items = [item.mapping(("path", "sha256")) for item in top["locks"].items()] if "locks" in top else []
    lines = content.splitlines(keepends=True)
    for fields in (fields for fields in items if fields["path"].text() in wanted):
        old, new = fields["sha256"].text().encode(), wanted[fields["path"].text()].encode()
        for row in [row for row in range(fields["sha256"].line - 1, len(lines)) if old in lines[row]][:1]:
            lines[row] = lines[row].replace(old, new, 1)
    added = {path: wanted[path] for path in sorted(wanted) if path not in locks}
    edited = _with_items(lines, items, added) if added else b"".join(lines)
    with suppress(TheseusError):
        if parse_locks(edited) == {**locks, **wanted}:
            return edited
    raise TheseusError(f"{LOCKS_PATH}: cannot add to this layout; write `locks` as a plain list, in UTF-8")


def _in_flow_style(added: Mapping[str, str], before_others: bool) -> bytes:
    rows = (json.dumps({"path": path, "sha256": sha256}, ensure_ascii=False) for path, sha256 in added.items())
    return (", ".join(rows) + (", " if before_others else "")).encode()


def _with_items(lines: list[bytes], items: Sequence[Mapping[str, Value]], added: Mapping[str, str]) -> bytes:
    """Each goes where it sorts, so that two branches seldom add at the same place."""
    content = b"".join(lines)
    if bracket := re.search(rb"(?m)^[^#\n]*\blocks[\"']?:\s*\[", content):
        return content[: bracket.end()] + _in_flow_style(added, bool(items)) + content[bracket.end() :]
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    lines = [line if line.endswith((b"\n", b"\r")) else line + newline for line in lines]
    key = next((row for row, line in enumerate(lines) if re.match(rb"(\xef\xbb\xbf)? *[\"']?locks\b", line)), None)
    if key is None:
        key, lines = len(lines), [*lines, b"locks:" + newline]
    indent = [*re.findall(rb"(?m)^( *)-\s", content), b"  "][0]
    ends = [(fields["path"].text(), max(value.line for value in fields.values())) for fields in items]
    for path, sha256 in added.items():
        row = max((end - 1 for other, end in ends if other < path), default=key)
        item = render_locks({path: sha256}).splitlines()[2:]
        lines[row] += b"".join(indent + line.removeprefix(b"  ") + newline for line in item)
    return b"".join(lines)
