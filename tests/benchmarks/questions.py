"""Times the agent's hook, with its questions, beside a warm `theseus check` of the same real commit.

    python tests/benchmarks/questions.py REPOSITORY [--revision REV] [--last 30]

Each commit is written into a scratch clone as if one tool had made it. The cache is warm for both commands.
"""

import argparse
import os
import statistics
import tempfile

from agent_hook import HOOK, timed
from speed import CHECK, git

RUNS = 3


def hook_and_check(folder, commit):
    """Gives the least CPU time of each. The first round fills the cache."""
    hook, check = [], []
    for run in range(RUNS + 1):
        conversation = f"{commit}-{run}"
        git(folder, "checkout", "--quiet", "--force", "--detach", f"{commit}^")
        timed(HOOK, folder, "SessionStart", conversation)
        git(folder, "restore", "--source", commit, "--staged", "--worktree", ".")
        hook.append(timed(HOOK, folder, "PostToolUse", conversation)[1])
        check.append(timed(CHECK, folder)[1])
    return min(hook[1:]), min(check[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository")
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--last", type=int, default=30)
    args = parser.parse_args()
    os.environ.pop("THESEUS_CACHE", None)
    commits = git(args.repository, "rev-list", "--no-merges", "--min-parents=1", f"-{args.last}", args.revision).split()
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        git(".", "clone", "--quiet", "--shared", "--no-checkout", args.repository, folder)
        for commit in commits:
            hook, check = hook_and_check(folder, commit)
            ratios.append(hook / check)
            extent = git(folder, "show", "--shortstat", "--format=", commit).strip()
            print(f"{commit[:9]} {hook:.3f} s / {check:.3f} s = {ratios[-1]:.2f}  {extent}", flush=True)
    print(f"CPU time of the hook, in warm checks: median {statistics.median(ratios):.2f}, most {max(ratios):.2f}")


if __name__ == "__main__":
    main()
