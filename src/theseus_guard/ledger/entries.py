"""`.theseus/ledger/`: blessed duplicate groups and accepted findings.

Each entry is a file of its own, named after its content, so two branches never conflict by adding one.
"""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from theseus_guard import __version__, yamlfile
from theseus_guard.model import Finding, GroupMark, digest
from theseus_guard.rule_table import RULES
from theseus_guard.yamlfile import Value

LEDGER_FOLDER = ".theseus/ledger/"
MARKER_PATH = LEDGER_FOLDER + "ledger.yaml"  # says that the repository was blessed, even with no groups
DECISIONS_FOLDER = LEDGER_FOLDER + "decisions/"  # the census reads and writes these
RELEASE = __version__
# A comment, since the first release refuses a key that it does not know, and may still be a colleague's hook.
_RELEASE_LINE = b"# Blessed by theseus-guard "
_GROUP_KEYS = ("copies", "members", "fingerprint", "uses")


class Blessing(NamedTuple):
    group: GroupMark
    reason: str = ""


class Acceptance(NamedTuple):
    finding: str
    rule: str
    path: str
    message: str
    reason: str
    subject: str = ""
    group: GroupMark | None = None
    repeat: int = 1  # tells a second ruling on the same finding from the first


Entry = Blessing | Acceptance


def is_ledger_file(path: str) -> bool:
    """Tells whether a file is a blessing, an acceptance or the marker."""
    return path.startswith(LEDGER_FOLDER) and path.endswith(".yaml") and not path.startswith(DECISIONS_FOLDER)


def render_marker() -> bytes:
    return with_release(yamlfile.dump({"version": yamlfile.FORMAT_VERSION}))


def release_in(marker: bytes) -> str:
    """Gives the release that last blessed the ledger. The first release did not say, and gets an empty answer."""
    found = re.search(_RELEASE_LINE + rb"(\S+)", marker)
    return found[1].decode(errors="replace") if found else ""


def with_release(marker: bytes) -> bytes:
    line = _RELEASE_LINE + RELEASE.encode()
    if release_in(marker):
        return re.sub(_RELEASE_LINE + rb"\S+", line, marker, count=1)
    newline = b"\r\n" if b"\r\n" in marker else b"\n"
    return marker + (b"" if marker.endswith(b"\n") else newline) + line + newline


def acceptances_for(findings: Iterable[Finding], reason: str) -> list[Acceptance]:
    """Gives an entry for each finding that is not accepted yet. One that says several at once needs one for each."""
    parts = [part for finding in findings for part in finding.parts or [finding]]
    return [
        Acceptance(part.id, part.rule, part.path, str(part.message), reason, part.subject, part.group)
        for part in parts
        if part.level != "accepted"
    ]


def files_for(entries: Iterable[Acceptance], spent: Container[str]) -> dict[str, bytes]:
    """Gives the content of each entry by its path. An equal entry that is `spent` covers nothing, so we add another."""
    files = {}
    for entry in entries:
        path, content = render_entry(entry)
        while path in spent:
            entry = entry._replace(repeat=entry.repeat + 1)
            path, content = render_entry(entry)
        files[path] = content
    return files


def render_entry(entry: Entry) -> tuple[str, bytes]:
    """Gives the path and the content of an entry's file."""
    fields: dict[str, object] = {"version": yamlfile.FORMAT_VERSION}
    fields |= {key: value for key, value in entry._asdict().items() if key != "group" and value not in ("", 1)}
    if group := entry.group:
        members = [{"path": path, "name": name} for path, name in group.members]
        fields |= {"copies": len(members), "members": members, "fingerprint": group.fingerprint}
        fields |= {"uses": " ".join(group.uses)} if group.uses else {}
    content = yamlfile.dump(fields)
    if isinstance(entry, Acceptance):
        return f"{LEDGER_FOLDER}accepted/{entry.finding}-{digest(content)}.yaml", content
    name = re.sub(r"[^a-z0-9]+", "-", entry.group.members[0][1].lower()).strip("-")[-40:]
    return f"{LEDGER_FOLDER}groups/{name or 'group'}-{digest(content)}.yaml", content


def parse_entry(path: str, content: bytes) -> Entry | None:
    """Gives None for the marker file."""
    document = yamlfile.load(content, path)
    if path == MARKER_PATH:
        document.mapping(("version",), required=("version",))["version"].number()
        return None
    if path.startswith(f"{LEDGER_FOLDER}groups/"):
        fields = document.mapping(("version", "reason", *_GROUP_KEYS), required=("version", *_GROUP_KEYS[:3]))
        return Blessing(_group(fields), fields["reason"].text() if "reason" in fields else "")
    required = ("finding", "rule", "path", "message", "reason")
    fields = document.mapping(("version", *required, "subject", "repeat", *_GROUP_KEYS), ("version", *required))
    fields["rule"].choice(RULES)
    finding, rule, where, message, reason = (fields[key].text() for key in required)
    subject = fields["subject"].text() if "subject" in fields else ""
    group = _group(document.mapping(fields, _GROUP_KEYS[:3])) if "members" in fields else None
    return Acceptance(
        finding, rule, where, message, reason, subject, group, fields["repeat"].number() if "repeat" in fields else 1
    )


def _group(fields: dict[str, Value]) -> GroupMark:
    rows = [item.mapping(("path", "name"), required=("path", "name")) for item in fields["members"].items()]
    if fields["copies"].number() != len(rows):
        fields["copies"].fail(f"'copies' must be the number of members, {len(rows)}; `theseus bless` writes both")
    members = tuple((row["path"].text(), row["name"].text()) for row in rows)
    return GroupMark(
        members, fields["fingerprint"].text(), tuple(fields["uses"].text().split()) if "uses" in fields else ()
    )
