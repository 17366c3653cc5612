"""Run jobs on our own threads or on anyone's executor, with the same results."""

import io
import pickle
import random
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack
from contextvars import copy_context
from functools import cached_property, partial
from itertools import islice
from typing import Any

import cloudpickle
import numpy as np

from pfcore._support.blocks import threads

QUEUED = 256  # the most jobs that an executor holds at once


class Portable:
    """A function that any executor can send to another process, with its lambdas and closures."""

    def __init__(self, work: Callable) -> None:
        self._work = work

    def __call__(self, *arguments: Any) -> Any:
        return self._work(*arguments)

    def __reduce__(self) -> tuple:
        return partial, (_abroad, self._parcel)

    @cached_property
    def _parcel(self) -> bytes:
        """The function, and then a list of the very generators that it holds."""
        held = []

        class Packer(cloudpickle.Pickler):
            def persistent_id(self, part: Any) -> None:
                if isinstance(part, np.random.BitGenerator | random.Random):
                    held.append(part)

        Packer(io.BytesIO()).dump(self._work)
        return cloudpickle.dumps((self._work, held))


def _abroad(parcel: bytes, *arguments: Any) -> Any:
    """Each job has a copy of the same generators, so it must draw from none but its own."""
    work, held = pickle.loads(parcel)
    held.append(np.random.get_bit_generator())  # type: ignore[attr-defined]
    before = pickle.dumps(held)
    answer = work(*arguments)
    if pickle.dumps(held) != before:
        raise ValueError(
            "The model draws from a generator other than rng, so other processes would repeat each "
            "other's replicates. Use the rng that it is given: law.rvs(size=n, random_state=rng)."
        )
    return answer


def as_done(
    work: Callable, jobs: Iterable[tuple[Any, tuple]], n: int, executor: Executor | None
) -> Generator:
    """For each (label, arguments), yield (label, work(*arguments, stop)) when it is ready.

    A job holds at least n particles. It should give up once the Event `stop` is set, which happens
    when this generator is closed. Another executor's jobs cannot be reached, so they get None.
    """
    waiting, stop, portable = iter(jobs), None, Portable(work)
    pending: dict[Future, Any] = {}
    with ExitStack() as on_leaving:
        if executor is None:
            executor, stop = on_leaving.enter_context(threads(n))
        on_leaving.callback(lambda: [future.cancel() for future in pending])
        while True:
            for label, arguments in islice(waiting, QUEUED - len(pending)):
                call = (copy_context().run, work) if stop else (portable,)  # np.errstate goes along
                pending[executor.submit(*call, *arguments, stop)] = label
            if not pending:
                return
            # The timeout lets an interrupt through on Windows, where a bare wait cannot be broken.
            for future in wait(pending, timeout=0.5, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
