"""Where Theseus Guard is installed from, and how git URLs are spelled."""

import json
import re
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git

# https://host/path, ssh://git@host:22/path and git@host:path; not /a/folder, file:///a/folder or C:\folder
_URL = re.compile(r"(?:\w+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@:]+@)?([^/:]{2,}):(?!//)/?)(.+?)(?:\.git)?/?")


class Source(NamedTuple):
    url: str
    revision: str

    @property
    def is_hosted(self) -> bool:
        return bool(host_and_project(self.url)[0])

    @property
    def for_pip(self) -> str:
        """pip, pipx and uv take `git@host:path` only as a URL."""
        as_url = re.sub(r"^([^/:]+):(?!//)/?", r"ssh://\1/", self.url)
        return f"git+{as_url}@{self.revision}"


def host_and_project(url: str) -> tuple[str, str]:
    """Splits a git URL. Both parts are empty for a folder on this machine."""
    found = _URL.fullmatch(url)
    if found is None:
        return "", ""
    return (found[1] or found[2]).lower(), found[3]


def installed_from() -> Source | None:
    """Gives the URL and commit that the installer recorded, or those of the checkout that it was given."""
    record = json.loads(distribution("theseus-guard").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return Source(_without_token(record["url"]), record["vcs_info"]["commit_id"])
    if "dir_info" not in record:
        return None
    with suppress(TheseusError):
        git = Git(url2pathname(urlparse(record["url"]).path))
        if Path(git.root, ".pre-commit-hooks.yaml").exists():
            return Source(_without_token(git.ask("config", "remote.origin.url") or git.root), git.commit("HEAD"))
    return None


def _without_token(url: str) -> str:
    """A token in a URL must not be copied into a committed file."""
    return re.sub(r"^(https?://)[^/@]*@", r"\1", url)
