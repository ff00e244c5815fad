"""Spreads batches of work over the cores, when there is enough of it."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

_BATCHES_PER_WORKER = 2  # with less work than this, starting a process costs more than it saves
_MOST_WORKERS = 61  # on Windows


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    Thread(target=end_with_parent, daemon=True).start()  # a killed parent cannot stop its workers
    gc.disable()  # extraction makes millions of objects and no cycles


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """A worker starts as `python -c`, which would import a `multiprocessing.py` from the repository under check."""
    was_set = bool(os.environ.get("PYTHONSAFEPATH"))
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new worker inherits the hold, so Ctrl-C cannot catch it half started. Windows has no such thing."""
    import signal

    hold = getattr(signal, "pthread_sigmask", None)
    usual = hold and hold(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if hold:
            hold(signal.SIG_SETMASK, usual)


def on_every_core(work: Callable[[T], U], batches: Iterator[T]) -> Iterator[U]:
    """In order. Keeps only a few batches in flight, so that memory does not grow with the repository."""
    first = list(islice(batches, _usable_cores() * _BATCHES_PER_WORKER))
    workers = min(len(first) // _BATCHES_PER_WORKER, _MOST_WORKERS)
    if workers < 2:
        yield from map(work, chain(first, batches))
        return
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    pending: deque[Future[U]] = deque()
    with _safe_import_path():
        pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
        try:
            for batch in chain(first, batches):
                with _interrupts_held():
                    pending.append(pool.submit(work, batch))
                if len(pending) > 3 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
