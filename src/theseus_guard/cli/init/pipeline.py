"""Adds the job of `gitlab-ci.yml`, beside this file, to a project's `.gitlab-ci.yml`."""

import json
import re
from importlib.resources import files

from theseus_guard.cli.init.yaml_edit import top_level, with_addition

PIPELINE_PATH = ".gitlab-ci.yml"
UNKNOWN_SOURCE = "git+GIT_URL@REV"


def pip_source(url: str, revision: str) -> str:
    """pip takes `git@host:path` only as a URL."""
    as_url = re.sub(r"^([^/:]+):(?!//)/?", r"ssh://\1/", url)
    return f"git+{as_url}@{revision}"


def _job_lines(source: str, stage: str, on_branches: bool) -> list[str]:
    template = files("theseus_guard.cli.init").joinpath("gitlab-ci.yml").read_text(encoding="utf-8")
    job = template.partition("\n")[2].replace(json.dumps(UNKNOWN_SOURCE), json.dumps(source))
    if stage != "test":
        job = job.replace("stage: test", f"stage: {json.dumps(stage, ensure_ascii=False)}")
    if on_branches:
        job = re.sub(r"(    - if: .*\n)+", "    - if: $CI_COMMIT_BRANCH\n", job)
    return job.splitlines()


def with_job(content: bytes, source: str) -> bytes | None:
    """None if the pipeline runs Theseus Guard already."""
    keys = top_level(content, PIPELINE_PATH)
    uncommented = re.sub(rb"(?m)(^|\s)#.*", b"", content)
    if "theseus" in keys or re.search(rb"theseus[ -]g(itlab|uard)", uncommented):
        return None
    stages = [stage for stage in keys.get("stages", ()) if stage not in (".pre", ".post")]
    # A merge request pipeline of our job alone would take the place of the branch pipeline that gates a merge today.
    on_branches = bool(keys) and not re.search(rb"(?i)merge[_-]?request", uncommented)
    lines = _job_lines(source, stages[0] if stages and "test" not in stages else "test", on_branches)
    return with_addition(content, PIPELINE_PATH, ["", *lines] if keys else lines)
