"""`.theseus/locks.yaml`: the SHA-256 of each file that no change may edit."""

import re
from collections.abc import Mapping

from theseus_guard import yamlfile

LOCKS_PATH = ".theseus/locks.yaml"


def parse_locks(content: bytes) -> dict[str, str]:
    """The digest of each locked path."""
    top = yamlfile.load(content, LOCKS_PATH).mapping(("version", "locks"), required=("version",))
    top["version"].number()
    locks = {}
    for item in top["locks"].items() if "locks" in top else ():
        fields = item.mapping(("path", "sha256"), required=("path", "sha256"))
        if not re.fullmatch("[0-9a-f]{64}", fields["sha256"].text()):
            fields["sha256"].fail("'sha256' must be 64 hexadecimal digits")
        locks[fields["path"].text()] = fields["sha256"].text()
    return locks


def render_locks(locks: Mapping[str, str]) -> bytes:
    rows = [{"path": path, "sha256": sha256} for path, sha256 in sorted(locks.items())]
    return yamlfile.dump({"version": yamlfile.FORMAT_VERSION, "locks": rows})
