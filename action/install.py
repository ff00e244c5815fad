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


def _key(environment: Path) -> str:
    """An environment holds absolute paths and compiled code, so it fits one place, one Python and one system."""
    system = (str(environment), sys.executable, sys.version, platform.machine(), platform.libc_ver())
    digest = hashlib.sha256(repr(system).encode())
    files = [file for folder in ("src", "hooks", "action") for file in (_PROJECT / folder).rglob("*")]
    for file in sorted([*files, _PROJECT / "pyproject.toml"]):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.relative_to(_PROJECT).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:32]


def _install(environment: Path) -> None:
    stamp, key = environment / "theseus-key", _key(environment)
    if stamp.exists() and stamp.read_text() == key:
        print("Theseus Guard is installed already.")
        return
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    subprocess.run([sys.executable, "-I", "-m", "venv", "--clear", environment], check=True)
    pip = [str(python), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ".[action]"]
    subprocess.run(pip, cwd=_PROJECT, check=True)
    stamp.write_text(key)  # last, so that a half-built environment is never trusted


def main(verb: str) -> int:
    environment = Path(os.environ["RUNNER_TEMP"], "theseus-venv")
    if verb == "key":
        print(f"key={_key(environment)}")
        return 0
    try:
        _install(environment)
    except subprocess.CalledProcessError:
        print("::error title=Theseus Guard could not check::It could not be installed. The log of this step says why.")
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
