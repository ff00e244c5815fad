"""Opens the job's checkout, so that git trusts it and can fetch with the job's token."""

import os
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from theseus_guard.repo.workspace import Workspace


def _credentials(server_url: str, token: str) -> dict[str, str]:
    """Gives the token as variables, which reach a partial clone's own fetches and show in no file or `ps`."""
    if not token:
        return {}
    secret = b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + 2)}
    # The empty value drops the header that the checkout may have stored: GitHub refuses two.
    for number, value in enumerate(("", f"Authorization: basic {secret}"), first):
        variables[f"GIT_CONFIG_KEY_{number}"] = f"http.{server_url}/.extraheader"
        variables[f"GIT_CONFIG_VALUE_{number}"] = value
    return variables


def _global_config_files() -> list[str]:
    if named := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [named]
    return [f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/git/config", "~/.gitconfig"]


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _trusting_config(directory: Path) -> str:
    """Gives the job's global git configuration, with trust in the repository that holds `directory`."""
    root = next((folder for folder in (directory, *directory.parents) if (folder / ".git").exists()), directory)
    lines = [f"[include] path = {_quoted(file)}" for file in _global_config_files()]
    return "\n".join([*lines, f"[safe] directory = {_quoted(root.as_posix())}", ""])


@contextmanager
def open_checkout(directory: Path, server_url: str, token: str) -> Iterator[Workspace]:
    """In a `container:` job the checkout belongs to another user, and git refuses it unless it is named as safe."""
    with tempfile.TemporaryDirectory() as folder:
        # Before 2.38, git reads `safe.directory` only from a file.
        config = Path(folder, "gitconfig")
        config.write_text(_trusting_config(directory.resolve()), encoding="utf-8")
        os.environ.update(_credentials(server_url, token), GIT_CONFIG_GLOBAL=str(config), GIT_TERMINAL_PROMPT="0")
        with Workspace(str(directory)) as workspace:
            yield workspace
