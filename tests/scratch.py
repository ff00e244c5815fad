"""A real git repository to test in, driven through the installed commands."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parent.parent
CONFIG = ".theseus/config.yaml"


def clean_environment():
    """No state of git, CI or a coding agent leaks in, and the commands beside this Python come first."""
    theirs = ("GIT_", "GITHUB_", "PRE_COMMIT", "AI_AGENT", "CLAUDE", "CODEX_", "COPILOT_", "CURSOR_", "GEMINI_")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(theirs)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling would take longer than most commands run
    identity = {
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "test"), ("EMAIL", "test@example.invalid"))
    }
    path = os.pathsep.join([os.path.dirname(sys.executable), environment["PATH"]])
    return environment | identity | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PATH": path}


def areas(**paths):
    """Settings with one area for each keyword; patterns are separated by spaces."""
    rows = [{"name": name, "paths": patterns.split()} for name, patterns in paths.items()]
    return f"areas: {json.dumps(rows)}\n"


class Repo:
    def __init__(self, path):
        self.path = path
        self.env = clean_environment()

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        made = cls(path)
        made.git("init", "-q", "-b", "main", *options)
        return made

    def run(self, *command, stdin="", **env):
        return subprocess.run(
            [str(part) for part in command],
            cwd=self.path,
            env=self.env | env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            timeout=300,
        )

    def git(self, *args, **env):
        done = self.run("git", *args, **env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        """A value of None deletes the file."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def stage(self, files):
        self.write(files)
        self.git("add", "--all")

    def commit(self, files=None, **env):
        self.stage(files or {})
        self.git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", "step", **env)
        return self.git("rev-parse", "HEAD")

    def theseus(self, *args, expect=0, **options):
        done = self.run("theseus", *args, **options)
        assert "Traceback" not in done.stderr
        assert "internal error" not in done.stderr, self.run("theseus", *args, **options, THESEUS_DEBUG="1").stderr
        assert expect in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.theseus(*args, "--format", "json", **options).stdout)

    def findings(self, *args, **options):
        done = self.theseus("check", *args, "--format", "json", expect=None, **options)
        assert done.returncode in (0, 1), done.stderr
        found = json.loads(done.stdout)["findings"]
        assert done.returncode == any(finding["level"] == "block" for finding in found)
        return found

    def verdict(self, *args, **options):
        """Each finding as "level rule", sorted."""
        return sorted(f"{finding['level']} {finding['rule']}" for finding in self.findings(*args, **options))
