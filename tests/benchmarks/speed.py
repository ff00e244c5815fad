"""Times `theseus` on usual days and on the worst, as ratios within one run.

    npm install --prefix PEERS jscpd fallow
    python tests/benchmarks/speed.py --peers PEERS --dazzle DAZZLE --kafka KAFKA --kanban VIBE_KANBAN [--only ROW]

The peers run as native programs, without the Node.js launcher that would double the time of fallow. The other folders
are clones of manwithacat/dazzle, apache/kafka and BloopAI/vibe-kanban. They need no checkout, and are only read.
Each row works in a scratch repository with the area map that `theseus init` proposes, so every check is on.
"Cold" is with an empty cache. The commands of a row take turns, since the speed of a shared machine drifts.
"""

import argparse
import itertools
import os
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from timing import best, median, peak_megabytes, run, show

CHECK, REPORT = ["theseus", "check"], ["theseus", "report"]
FULL_JSCPD = ["jscpd", "--similarity=1", "--format", "python", "--reporters", "silent", "."]
PEERS_OF_A_CHANGE = {
    "jscpd": ["jscpd", "--changed", "--fail-on-new-clones", "--reporters", "silent", "."],
    "fallow": ["fallow", "dupes", "--changed-since", "HEAD", "--quiet"],
}
DAZZLE_SOURCE = "src/dazzle"
WITHOUT_VOCABULARY = "clients/src/main/java/org/apache/kafka/common/utils/ByteUtils.java"
NEW_FUNCTION = """

def benchmark_total_{0}(rows, rate):
    # Summed apart from the fee, because the fee is not taxed.
    total = {0}
    for row in rows:
        if row.benchmark_flag and row.amount > rate:
            total += row.amount * rate
    return round(total, 2)
"""
NEW_TYPESCRIPT = """
export function benchmarkTotal{0}(rows: Row[], rate: number) {{
  // Summed apart from the fee, because the fee is not taxed.
  let total = {0};
  for (const row of rows) {{
    if (row.benchmarkFlag && row.amount > rate) {{
      total += row.amount * rate;
    }}
  }}
  return Math.round(total);
}}
"""


def git(folder, *args):
    options = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    return subprocess.run(["git", *options, *args], cwd=folder, capture_output=True, text=True, check=True).stdout


def commit(folder):
    git(folder, "commit", "--quiet", "--no-verify", "--allow-empty", "--message", "step")


def export(source, revision, folder, *paths):
    archive = subprocess.run(["git", "archive", revision, "--", *paths], cwd=source, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)


def set_up(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    run(["theseus", "init", "--no-workflow"], folder)
    commit(folder)
    git(folder, "gc", "--quiet")


def larger_than_most(files):
    by_size = sorted((file for file in files if "test" not in file.name), key=lambda file: (file.stat().st_size, file))
    return by_size[len(by_size) * 3 // 4]


def build(source, inside, folder, scale):
    """Sets up the Python of one folder, and gives a file to edit.

    Each further copy has other attribute names, so that its blobs and its functions are new.
    """
    export(source, "HEAD", folder, f"{inside}/*.py")
    files = sorted(Path(folder).rglob("*.py"))
    for number in range(1, scale):
        for file in files:
            target = Path(folder, f"copy{number}", file.relative_to(folder))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(re.sub(rb"(?<=[\w)]\.)(?=[a-z])", b"c%d" % number, file.read_bytes()) + b"\n" * number)
    set_up(folder)
    return larger_than_most(file for file in files if "test" not in str(file.relative_to(folder)))


def cold(command, folder, measure=run):
    for cache in (".git/theseus", ".fallow"):
        shutil.rmtree(Path(folder, cache), ignore_errors=True)
    Path(folder, ".jscpd-baseline.json").unlink(missing_ok=True)
    return measure(command, folder)


class Edits:
    """Stages one more function in a file. Each time it is a blob that no cache has seen, as in a real commit."""

    def __init__(self, folder, file, function):
        self.folder, self.file, self.function = folder, file, function
        self.original, self.versions = file.read_text(), itertools.count()

    def then(self, measure, command):
        self.file.write_text(self.original + self.function.format(next(self.versions)))
        git(self.folder, "add", "--", self.file)
        return measure(command, self.folder)

    def warm(self, runs=7):
        self.then(run, CHECK)
        return median([self.then(run, CHECK) for _ in range(runs)])

    def undo(self):
        git(self.folder, "reset", "--quiet", "--hard")


def last_commits(source, count, *paths):
    return git(source, "log", "--first-parent", "--format=%H", f"-{count}", "--", *paths).split()


def dazzle_rows(args, folder):
    edits = Edits(folder, build(args.dazzle, DAZZLE_SOURCE, folder, 1), NEW_FUNCTION)
    cold_memory = edits.then(partial(cold, measure=peak_megabytes), CHECK)
    whole_index, jscpd = cold([*CHECK, "--all"], folder), run(FULL_JSCPD, folder)
    warm = edits.warm()
    print(f"Memory on dazzle, warm and cold: {edits.then(peak_megabytes, CHECK):.0f} and {cold_memory:.0f} MB", end="")
    print("; target 32 and 196")
    show("Whole index of dazzle, against a full jscpd run", whole_index, jscpd)
    show("Warm one-file change in dazzle, against the same", warm, jscpd)
    if args.scale > 1:
        with tempfile.TemporaryDirectory() as larger:
            scaled = Edits(larger, build(args.dazzle, DAZZLE_SOURCE, larger, args.scale), NEW_FUNCTION)
            show(f"Warm, {args.scale} times the source", scaled.warm(), edits.warm())
    edits.undo()
    _cold_commits(args, folder)


def _cold_commits(args, folder):
    pattern, ours, theirs = f"{DAZZLE_SOURCE}/*.py", [], []
    for number, revision in enumerate(last_commits(args.dazzle, 10, pattern)):
        for side in (f"{revision}^", revision):
            commit(folder)
            shutil.rmtree(Path(folder, DAZZLE_SOURCE))
            export(args.dazzle, side, folder, pattern)
            git(folder, "add", "--all")
        ours.append(cold(CHECK, folder))
        if number % 4 == 0:
            theirs.append(run(FULL_JSCPD, folder))
    show("Cold, median of dazzle's last ten commits, against a full jscpd run", median(ours), median(theirs))
    show("Cold, slowest of them", best(max, ours), median(theirs), "0.8")


def kafka_rows(args, folder):
    git(folder, "clone", "--quiet", "--shared", args.kafka, ".")
    revisions = last_commits(folder, 10, "*.java")
    real = [cold([*CHECK, "--base", f"{revision}^", "--head", revision], folder) for revision in revisions]
    original = Path(folder, WITHOUT_VOCABULARY)
    original.with_stem("ByteTools").write_text(original.read_text().replace("ByteUtils", "ByteTools"))
    git(folder, "add", "--all")
    commit(folder)
    copy = cold([*CHECK, "--base", "HEAD^"], folder)
    show(
        "Cold copy of ByteUtils.java in kafka, against the slowest of its last ten commits", copy, best(max, real), "2"
    )


def kanban_rows(args, folder):
    export(args.kanban, "HEAD", folder)
    set_up(folder)
    edits = Edits(folder, larger_than_most(Path(folder, "packages").glob("*/src/**/*.ts")), NEW_TYPESCRIPT)
    commands = {"theseus": CHECK, **PEERS_OF_A_CHANGE}
    for state, measure, runs, target in (("Warm", run, 5 * args.runs, "0.5"), ("Cold", cold, args.runs, "1.0")):
        turns = [[edits.then(measure, command) for command in commands.values()] for _ in range(1 + runs)]
        ours, *peers = map(median, zip(*turns[1:], strict=True))  # the first turn fills the caches
        for name, peer in zip(PEERS_OF_A_CHANGE, peers, strict=True):
            show(f"  against {name}", ours, peer)
        show(f"{state} one-file change in vibe-kanban, against the faster peer", ours, best(min, peers), target)


def added_rows(args, folder):
    """Adds 2,000 files of kafka, and every tenth of them, to a repository that has one."""
    export(args.kafka, "HEAD", folder, WITHOUT_VOCABULARY)
    set_up(folder)
    export(args.kafka, "HEAD", folder, "*/src/main/*.java")
    paths = git(folder, "ls-files", "--others").splitlines()[:2000]
    costs = []
    for added in (paths[::10], paths):
        git(folder, "add", "--", *added)
        costs.append([cold(command, folder) for command in (CHECK, REPORT)])
    for name, few, many in zip(("check", "report"), *costs, strict=True):
        show(f"Cold `{name}` of 2,000 added files, against 200", many, few, "11")


def reformat_rows(args, folder):
    build(args.dazzle, DAZZLE_SOURCE, folder, 1)
    paths = [path for path in git(folder, "ls-files", "*.py").splitlines() if "test" not in path]
    options = ["--isolated", "--no-cache", "--line-length=60", "--config", "format.quote-style='single'"]
    subprocess.run(["ruff", "format", "--quiet", *options, *paths], cwd=folder, check=True)
    git(folder, "add", "--", *git(folder, "diff", "--name-only").splitlines()[:600])
    git(folder, "checkout", "--quiet", "--", ".")
    show("Cold `report` of a 600-file reformat, against its check", cold(REPORT, folder), cold(CHECK, folder), "2")


# Each with the repository that it needs.
ROWS = {
    "kanban": (kanban_rows, "kanban"),
    "dazzle": (dazzle_rows, "dazzle"),
    "kafka": (kafka_rows, "kafka"),
    "added": (added_rows, "kafka"),
    "reformat": (reformat_rows, "dazzle"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peers", type=Path, required=True, metavar="FOLDER", help="where npm installed them")
    for repository in ("dazzle", "kafka", "kanban"):
        parser.add_argument(f"--{repository}", type=os.path.abspath, metavar="FOLDER")
    parser.add_argument("--only", action="append", choices=ROWS, help="may be repeated; default: all")
    parser.add_argument("--scale", type=int, default=1, help="also measure this many copies of dazzle's source")
    parser.add_argument("--runs", type=int, default=3, help="of each command on vibe-kanban")
    args = parser.parse_args()
    chosen = [ROWS[name] for name in args.only or ROWS]
    if missing := sorted({repository for _, repository in chosen if not getattr(args, repository)}):
        parser.error(f"these rows need --{' and --'.join(missing)}")
    for pattern in ("jscpd-*/bin/jscpd", "@fallow-cli/*/fallow"):
        programs = sorted(args.peers.resolve().glob(f"node_modules/{pattern}"))
        if not programs:
            parser.error(f"{args.peers} has no node_modules/{pattern}")
        os.environ["PATH"] = str(programs[0].parent) + os.pathsep + os.environ["PATH"]
    os.environ.pop("THESEUS_CACHE", None)  # `cold` empties the usual one
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled
    for rows, _ in chosen:
        with tempfile.TemporaryDirectory() as folder:
            rows(args, folder)


if __name__ == "__main__":
    main()
