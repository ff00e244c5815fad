"""Times `theseus agent-hook` beside a warm `theseus check` of the same edit, on copies of a repository's Python.

    python tests/benchmarks/agent_hook.py REPOSITORY [--folder src] [--lines 400000] [--edits 10000]

Each timed edit is one that the cache has not seen. The two commands take turns, so that a busy machine slows both.
The many edits in between go through the same hook, in this process.
"""

import argparse
import itertools
import json
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed import CHECK, NEW_FUNCTION, build, git

from theseus_guard.agents.clients import CLIENTS
from theseus_guard.agents.conversation import conversation_of
from theseus_guard.agents.events import read_event
from theseus_guard.agents.turn import answer_to

HOOK = ["theseus", "agent-hook", "claude"]
HALF_WRITTEN = "\n\ndef unfinished(rows,\n"


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def event_of(name, folder, conversation="benchmark"):
    tool = {"tool_name": "Bash", "tool_input": {"command": "cd src && python edit.py 'a b' | tail -3"}}
    return json.dumps({"hook_event_name": name, "session_id": conversation, "cwd": folder, **tool}).encode()


def timed(command, folder, event="", conversation="benchmark"):
    """Wall and CPU seconds."""
    sent = event_of(event, folder, conversation)
    wall, cpu = time.perf_counter(), children_cpu()
    done = subprocess.run(command, cwd=folder, input=sent, capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    assert not done.stderr, done.stderr
    return time.perf_counter() - wall, children_cpu() - cpu


def lines_of(folder, pattern):
    counts = git(folder, "grep", "--count", "", "HEAD", "--", pattern).splitlines()
    return sum(int(row.rpartition(":")[2]) for row in counts)


class Bench:
    def __init__(self, folder, edited):
        self.folder, self.edited, self.original = folder, edited, edited.read_text()
        self.versions = itertools.count()

    def edit(self, tail=""):
        self.edited.write_text(self.original + NEW_FUNCTION.format(next(self.versions)) + tail)

    def round(self):
        self.edit()
        git(self.folder, "add", self.edited)
        times = {"warm check": timed(CHECK, self.folder)}
        git(self.folder, "reset", "--quiet")
        self.edit(HALF_WRITTEN)
        times["half-written file"] = timed(HOOK, self.folder, "PostToolUse")
        self.edit()
        times["one edit"] = timed(HOOK, self.folder, "PostToolUse")
        times["nothing changed"] = timed(HOOK, self.folder, "PostToolUse")
        times["bare interpreter"] = timed([sys.executable, "-c", "pass"], self.folder)
        times["before a tool"] = timed(HOOK, self.folder, "PreToolUse")
        return times

    def report(self, title, runs):
        rounds = [self.round() for _ in range(runs + 1)][1:]
        medians = {
            name: [statistics.median(one[name][kind] for one in rounds) for kind in (0, 1)] for name in rounds[0]
        }
        cache = sum(file.stat().st_size for file in Path(self.folder, ".git", "theseus").rglob("*"))
        print(f"{title} (cache: {cache / 1e6:.1f} MB)")
        for name, (wall, cpu) in medians.items():
            check_wall, check_cpu = medians["warm check"]
            print(
                f"  {name}: {wall:.3f} s, {wall / check_wall:.2f} of it; CPU {cpu:.3f} s, {cpu / check_cpu:.2f} of it"
            )
        starts = medians["before a tool"][1] / medians["bare interpreter"][1]
        print(f"  before a tool, in CPU time: {starts:.2f} bare interpreter starts")

    def edit_many_times(self, count):
        """To a small new file, which takes least time; the cache would grow by one entry for any."""
        draft = self.edited.with_name("benchmark_draft.py")
        for _ in range(count):
            draft.write_text(f"def draft(rows):\n    return rows.take({next(self.versions)})\n")
            event = read_event(CLIENTS["claude"], event_of("PostToolUse", self.folder))
            answer_to("claude", conversation_of(event), event, None)
        draft.unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository")
    parser.add_argument("--folder", default=".")
    parser.add_argument("--lines", type=int, default=400_000, help="copy the source until it has this many")
    parser.add_argument("--edits", type=int, default=10_000, help="measure again after this many")
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    os.environ.pop("THESEUS_CACHE", None)
    copies = math.ceil(args.lines / lines_of(args.repository, f"{args.folder}/*.py"))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder, build(args.repository, args.folder, folder, copies))
        print(f"{lines_of(folder, '*.py'):,} lines; the edited file has {len(bench.original.splitlines()):,}")
        timed(HOOK, folder, "SessionStart")
        bench.report("At the start", args.runs)
        if args.edits:
            bench.edit_many_times(args.edits)
            bench.report(f"After {args.edits:,} edits", args.runs)


if __name__ == "__main__":
    main()
