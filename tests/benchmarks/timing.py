"""Runs commands for the benchmarks, and prints what they cost as ratios."""

import os
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the process and all its children


def run(command, folder):
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        complaint = errors.read()
    assert process.returncode in (0, 1), (command, complaint)
    assert b"Traceback" not in complaint, (command, complaint)
    return Cost(wall, usage.ru_utime + usage.ru_stime)


def peak_megabytes(command, folder):
    """Samples the sum over the process and its children."""
    peak = 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.005)
    return peak / 1e6


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def best(choose, costs):
    """Applies `min` or `max` to wall time and to CPU time apart."""
    return Cost(*map(choose, zip(*costs, strict=True)))


def show(name, ours, theirs, target=None):
    ratios = (
        f"{kind} {one / other:.2f} ({one:.3f} s / {other:.3f} s)"
        for kind, one, other in zip(("wall", "CPU"), ours, theirs, strict=True)
    )
    print(f"{name}: {', '.join(ratios)}" + (f"; target {target}" if target else ""), flush=True)
