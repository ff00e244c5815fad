"""The variables and files through which the runner and a step talk."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from theseus_action.event import parse_event
from theseus_guard.model import TheseusError
from theseus_guard.review.event import Event

SUMMARY_LIMIT = 1_000_000  # GitHub drops a summary above 1 MiB


class Runner:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self.token = environment.get("GITHUB_TOKEN", "")
        self.commit = environment.get("GITHUB_SHA", "")
        self.run_id = environment.get("GITHUB_RUN_ID", "")
        self.is_rerun = environment.get("GITHUB_RUN_ATTEMPT", "1") != "1"
        self.is_for_review = environment.get("GITHUB_EVENT_NAME") == "pull_request_review"
        self.is_scheduled = environment.get("GITHUB_EVENT_NAME") in ("schedule", "workflow_dispatch")

    def _required(self, name: str) -> str:
        if not self._environment.get(name):
            raise TheseusError(f"{name} is not set; outside GitHub Actions, use `theseus report --base REV`")
        return self._environment[name]

    @property
    def repository(self) -> str:
        return self._required("GITHUB_REPOSITORY")

    @property
    def server_url(self) -> str:
        return self._required("GITHUB_SERVER_URL").rstrip("/")

    @property
    def api_url(self) -> str:
        """This has no default, so that an Enterprise token never goes to another host."""
        return self._required("GITHUB_API_URL").rstrip("/")

    def checkout(self, working_directory: str) -> Path:
        path = Path(self._environment.get("GITHUB_WORKSPACE", ""), working_directory)
        if not path.is_dir():
            raise TheseusError(f"the working directory {path} does not exist; run actions/checkout first")
        return path

    def event(self) -> Event:
        path = Path(self._required("GITHUB_EVENT_PATH"))
        try:
            payload = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise TheseusError(f"{path}: cannot read the event: {error}") from error
        return parse_event(self._required("GITHUB_EVENT_NAME"), payload)

    def _append(self, variable: str, text: str) -> None:
        if path := self._environment.get(variable):
            with open(path, "a", encoding="utf-8", newline="\n") as file:
                file.write(text)

    def add_summary(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", markdown + "\n")

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        """This takes only our own words, figures and paths: a line break in a value would set another output."""
        self._append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))

    def save(self, files: Mapping[str, str]) -> list[Path]:
        """Writes the files into a new folder outside the checkout, which lasts as long as the job."""
        folder = Path(tempfile.mkdtemp(prefix="theseus-report-", dir=self._environment.get("RUNNER_TEMP") or None))
        for name, text in files.items():
            (folder / name).write_text(text + "\n", encoding="utf-8", newline="\n")
        return [folder / name for name in files]
