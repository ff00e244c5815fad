"""`theseus init --rev`: moves each pin of Theseus Guard that an earlier `init` wrote."""

import json
import re
from collections.abc import Sequence

from theseus_guard.cli.init import precommit
from theseus_guard.cli.init.ci import MEASURES_PATH, WORKFLOW_PATH
from theseus_guard.cli.init.pipeline import PIPELINE_PATH
from theseus_guard.cli.init.source import Source, host_and_project
from theseus_guard.cli.init.step import Step
from theseus_guard.cli.init.yaml_edit import scalar
from theseus_guard.console.worktree import read_file
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode, encode

# The job of GitLab, and what a hook's script tells a teammate to install.
_FOR_PIP = re.compile(
    r"""(THESEUS_SOURCE: *["']?|Theseus Guard is not installed\. Run: uv tool install )git\+([^\s"']+)@[^\s"'@]+"""
)
_FETCH_STEP = re.compile(r"""(name: Fetch Theseus Guard\s+env:\s+URL: *)["']?([^\s"']+)["']?(\s+REV: *)[^\r\n]*""")
# A comment after a pin names the version that the pin stood for.
_USES = re.compile(r"""(uses: *)["']?([\w.-]+/[\w.-]+)@[^\s"']+["']?(?: +# *v?\d[^\r\n]*)?""")
_OUR_NAME = re.compile(r"(?i)/theseus(?:$|[-_]?guard)")


def _moved(content: bytes, path: str, url: str | None, revision: str, our_urls: list[str]) -> bytes:
    """Without `url`, each pin keeps its own. `our_urls` tell our Action from the others in a workflow."""
    if path in precommit.CONFIG_PATHS:
        return precommit.with_pin(content, path, url, revision)
    our_projects = {host_and_project(one)[1].lower() for one in our_urls}

    def for_pip(match: re.Match[str]) -> str:
        source = Source(url or match[2], revision)
        return match[1] + source.for_pip if source.is_hosted else match[0]

    def fetch_step(match: re.Match[str]) -> str:
        return f"{match[1]}{json.dumps(url or match[2])}{match[3]}{json.dumps(revision)}"

    def uses(match: re.Match[str]) -> str:
        is_ours = match[2].lower() in our_projects or _OUR_NAME.search(match[2])
        if not is_ours or (url is None and match[2].startswith("OWNER/")):
            return match[0]
        host, project = host_and_project(url) if url else ("", match[2])
        if project.lower() != match[2].lower() and "github" not in host:
            if match[2].startswith("OWNER/"):
                return match[0]  # still a blank for the user to fill in
            # On GitHub, the same name could be a stranger's.
            raise TheseusError(f"{path}: `uses:` cannot name {url}; delete this file, and `init` will write another")
        return match[1] + scalar(f"{project}@{revision}")

    text = _FOR_PIP.sub(for_pip, decode(content))
    text = _FETCH_STEP.sub(fetch_step, text)
    return encode(_USES.sub(uses, text))


def pinned_urls(git: Git) -> list[str]:
    """Lists the repositories that this project's hooks install Theseus Guard from."""
    urls = [precommit.pinned_url(read_file(git, path) or b"", path) for path in precommit.CONFIG_PATHS]
    return [url for url in urls if url]


def with_pins_moved(git: Git, steps: Sequence[Step], url: str | None, revision: str) -> list[Step]:
    """Moves the pins in the files of these steps, and in a CI job that this run would not otherwise touch."""
    our_urls = [*pinned_urls(git), url or ""]
    by_path = {step.path: step for step in steps}
    for path in dict.fromkeys([*by_path, WORKFLOW_PATH, MEASURES_PATH, PIPELINE_PATH]):
        step = by_path.get(path, Step(path, ""))
        content = step.content or read_file(git, path) or b""
        moved = _moved(content, path, url, revision, our_urls)
        if moved != content:
            said = f"{step.said}; pinned to {revision}" if step.content else f"moved to {revision}"
            by_path[path] = step._replace(said=said, content=moved)
    return list(by_path.values())
