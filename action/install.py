"""Installs Theseus Guard for `action.yml`. It runs before anything is installed, so it needs only the standard library.

`install.py key` names the environment for the runner's cache, and `install.py install` builds it unless the one that
was restored is whole and is that one.
"""

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

_PROJECT = Path(__file__).resolve().parent.parent


def _key() -> str:
    """An environment links to its Python and holds compiled code, so it fits only that Python and that system."""
    system = (sys.executable, sys.version, platform.machine(), platform.libc_ver())
    digest = hashlib.sha256(repr(system).encode())
    files = [file for folder in ("src", "hooks", "action") for file in (_PROJECT / folder).rglob("*")]
    for file in sorted([*files, _PROJECT / "pyproject.toml"]):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.relative_to(_PROJECT).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:32]


def _build(environment: Path) -> None:
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    subprocess.run([sys.executable, "-I", "-m", "venv", "--clear", environment], check=True)
    pip = [str(python), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ".[action]"]
    subprocess.run(pip, cwd=_PROJECT, check=True)


def _install(environment: Path) -> None:
    stamp, key, place = environment / "theseus-stamp", _key().encode(), os.fsencode(environment)
    old_key, _, old_place = (stamp.read_bytes() if stamp.exists() else b"").partition(b" ")
    if old_key == key:
        # A script names its Python by a full path, and this job may have another folder than the one that built it.
        for script in environment.glob("*/theseus-action*"):
            script.write_bytes(script.read_bytes().replace(old_place, place))
        print("Theseus Guard is installed already.")
    else:
        _build(environment)
    stamp.write_bytes(key + b" " + place)  # last, so that a half-built environment is never trusted


def main(verb: str) -> int:
    if verb == "key":
        print(f"key={_key()}")
        return 0
    try:
        _install(Path(os.environ["RUNNER_TEMP"], "theseus-venv"))
    except subprocess.CalledProcessError:
        print("::error title=Theseus Guard could not check::It could not be installed. The log of this step says why.")
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
