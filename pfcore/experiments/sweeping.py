"""Cut a sweep into small independent jobs, and gather them from any executor."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from numbers import Integral
from threading import Event
from typing import Any

import numpy as np
from tqdm import tqdm

from pfcore._support.blocks import BLOCK
from pfcore._support.inputs import MOST_WORK, count, entropy
from pfcore._support.runner import runners
from pfcore.cloud import TestFunction
from pfcore.experiments.executors import as_done
from pfcore.experiments.study import Study
from pfcore.feynman_kac import FeynmanKac
from pfcore.running import steps

BAR = "sweep {percentage:3.0f}% |{bar}| {remaining} left"


def sweep(
    fk: FeynmanKac,
    sizes: Sequence[int],
    replicates: int = 200,
    *,
    exact: Any = None,
    phi: TestFunction | None = None,
    step: int = -1,
    rng: Any = None,
    resampling: str = "multinomial",
    ess_below: float | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Study:
    """Run the filter `replicates` times at each size, and keep its estimate of phi at one step.

    exact     the true value of that estimate, if it is known
    executor  where to run; by default, a pool of threads. The result does not depend on it.
    progress  show a bar once the sweep has run for a second

    Zero events follow the convention, and those runs stay in the study.
    """
    ns = [count("Each size", n) for n in np.ravel(sizes).tolist()]
    r = count("replicates", replicates)
    if not ns or len(set(ns)) < len(ns) or r < 10:
        raise ValueError("A sweep needs one or more distinct sizes, and ten or more replicates.")
    count("replicates × the number of sizes", r * len(ns))
    count("replicates × the sum of the sizes", r * sum(ns), most=MOST_WORK)
    options: dict = {"resampling": resampling, "ess_below": ess_below, "on_zero": "convention"}
    (runner,) = runners(fk, 1, rng, None, **options)  # bad arguments fail here, not on a worker
    if not (isinstance(step, Integral) and -len(fk) <= step < len(fk)):
        raise ValueError(f"step must be a whole number from 0 to {len(fk) - 1}; got {step!r}.")
    step %= len(fk)
    truth = None if exact is None else np.asarray(exact, dtype=float)
    if truth is not None and not np.isfinite(truth).all():
        raise ValueError(f"exact must be finite; got {exact!r}.")
    root = entropy(runner.guard.plain)

    jobs = (
        ((i, first), (n, min(batch, r - first), [*root, n, first]))
        for i, n in enumerate(ns)
        for batch in [max(1, BLOCK // n)]
        for first in range(0, r, batch)
    )
    work = partial(_job, fk, step, phi, options)
    tables: list[np.ndarray] = []
    bar = tqdm(total=r * sum(ns), delay=1, leave=False, disable=not progress, bar_format=BAR)
    with bar, closing(as_done(work, jobs, max(ns), executor)) as finished:
        for (i, first), parts in finished:
            if truth is not None and truth.shape != parts[0].shape[1:]:
                raise ValueError(
                    f"exact has shape {truth.shape}, but the estimate at one step has shape "
                    f"{parts[0].shape[1:]}. Pass the value at step {step} alone."
                )
            tables = tables or [np.empty((len(ns), r, *p.shape[1:]), p.dtype) for p in parts]
            for table, part in zip(tables, parts, strict=True):
                table[i, first : first + len(part)] = part
            bar.update(ns[i] * len(parts[0]))
    return Study(np.array(ns), step, truth, *tables)


def _job(
    fk: FeynmanKac,
    t: int,
    phi: TestFunction | None,
    options: dict,
    n: int,
    replicates: int,
    seed: list[int],
    stop: Event | None,
) -> tuple:
    for step in steps(fk, n, replicates=replicates, rng=seed, **options):
        if step.t == t or (stop and stop.is_set()):
            break
    return step.weighted.expect(phi), step.log_evidence, step.zero_weight
