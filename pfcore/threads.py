"""Run independent jobs on several threads, and stop them all after an error or an interrupt."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from contextvars import copy_context
from itertools import islice
from threading import Event
from typing import Any

from pfcore import checks

QUEUED = 256  # the most jobs that an executor holds at once
MOST_THREADS = 8  # a container may see far more cores than it is allowed to use


def as_done(
    work: Callable, jobs: Iterable[tuple[Any, tuple]], n: int, executor: Executor | None = None
) -> Generator:
    """For each (label, arguments), yield (label, work(*arguments, stop)) when it is ready.

    A job holds at least n particles. It should give up once the Event `stop` is set, which happens
    when this generator is closed. Another executor's jobs cannot be reached, so they get None.
    """
    waiting, stop = iter(jobs), None
    pending: dict[Future, Any] = {}
    with ExitStack() as on_leaving:
        if executor is None:
            workers = min(os.cpu_count() or 1, MOST_THREADS, checks.LIMIT // n)
            executor, stop = on_leaving.enter_context(ThreadPoolExecutor(workers)), Event()
            on_leaving.callback(stop.set)
        on_leaving.callback(lambda: [future.cancel() for future in pending])
        while True:
            for label, arguments in islice(waiting, QUEUED - len(pending)):
                call = (copy_context().run, work) if stop else (work,)  # np.errstate goes along
                pending[executor.submit(*call, *arguments, stop)] = label
            if not pending:
                return
            # The timeout lets an interrupt through on Windows, where a bare wait cannot be broken.
            for future in wait(pending, timeout=0.5, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()


def in_order(work: Callable, jobs: Sequence[tuple], n: int) -> list:
    """[work(*arguments, stop) for arguments in jobs], on threads if there are several."""
    if len(jobs) == 1:
        return [work(*jobs[0], None)]
    done = dict(as_done(work, enumerate(jobs), n))
    return [done[i] for i in range(len(jobs))]
