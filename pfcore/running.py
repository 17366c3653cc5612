"""Repeat the step over a whole data set, for one run or for many replicates."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from threading import Event
from typing import Any

import numpy as np
from numpy.random import Generator

from pfcore import checks
from pfcore.cloud import TestFunction
from pfcore.feynman_kac import FeynmanKac
from pfcore.result import Result
from pfcore.step import Settings, Step, advance
from pfcore.threads import in_order

BLOCK = 2**15  # beyond this many particles, replicates are shared out among threads

Block = tuple[Settings, Generator]

# Once Linux's allocator has freed one large array, it keeps that much memory for reuse. Otherwise
# it hands a large cloud back at every step, and fetching it again takes a fifth of the time.
np.empty(4_000_000)


def run(
    fk: FeynmanKac,
    n_particles: int,
    *,
    rng: Any = None,
    phi: TestFunction | None = None,
    replicates: int | None = None,
    resampling: str = "multinomial",
    ess_below: float | None = None,
    on_zero: str = "raise",
) -> Result:
    """Run the particle filter and keep a summary of each step.

    rng         a seed or a numpy Generator
    phi         the function of the state to estimate; by default the state itself
    replicates  the number of independent runs; each array of the result gains a leading axis
    resampling  "multinomial", "stratified", "systematic" or "residual"
    ess_below   None resamples at every observation, 0.5 when ESS < N/2, and 0 never
    on_zero     if every weight is zero, "raise" a ZeroWeightError or follow the "convention":
                report 0, copy the first particle N times and carry on
    """
    n, r = _sizes(fk, n_particles, replicates, most=checks.MOST_WORK)
    checks.count("replicates × steps", (r or 1) * len(fk))
    blocks = _blocks(fk, n, r, rng, resampling, ess_below, on_zero)
    parts = in_order(_summarise, [(fk, phi, block) for block in blocks], n)
    return Result(n, resampling, ess_below, *map(_join, zip(*parts, strict=True)))


def steps(
    fk: FeynmanKac,
    n_particles: int,
    *,
    rng: Any = None,
    replicates: int | None = None,
    resampling: str = "multinomial",
    ess_below: float | None = None,
    on_zero: str = "raise",
) -> Iterator[Step]:
    """Yield each step with its three clouds. For the same seed, this is the same run as run()."""
    n, r = _sizes(fk, n_particles, replicates, most=checks.LIMIT)
    blocks = _blocks(fk, n, r, rng, resampling, ess_below, on_zero)
    flows = [(_flow(fk, block),) for block in blocks]
    return (_join(in_order(lambda flow, stop: next(flow), flows, n)) for _ in range(len(fk)))


def _flow(fk: FeynmanKac, block: Block) -> Iterator[Step]:
    step = None
    for stage in fk.stages():
        step = advance(step, *stage, *block)
        yield step


def _summarise(
    fk: FeynmanKac, phi: TestFunction | None, block: Block, stop: Event | None
) -> list[np.ndarray]:
    """One block's share of each array in the Result."""
    table = []
    for step in _flow(fk, block):
        try:
            estimate = step.weighted.expect(phi)
        except Exception as error:
            error.add_note(f"Raised while estimating phi at step {step.t}.")
            raise
        flags = step.zero_weight, step.did_resample
        table.append((estimate, step.weighted.ess, step.log_evidence, *flags))
        if stop and stop.is_set():
            break
    time_axis = len(block[0].shape) - 1
    return [np.array(column).swapaxes(0, time_axis) for column in zip(*table, strict=True)]


def _sizes(fk: FeynmanKac, n: Any, replicates: Any, most: int) -> tuple[int, int | None]:
    """N and the number of replicates, checked before anything is allocated."""
    if not isinstance(fk, FeynmanKac):
        raise TypeError(
            f"Expected a pfcore.FeynmanKac, but got {type(fk).__name__}. "
            "Build one with pfcore.bootstrap(model, observations)."
        )
    n = checks.count("n_particles", n)
    r = None if replicates is None else checks.count("replicates", replicates)
    checks.count("replicates × n_particles", (r or 1) * n, most)
    return n, r


def _blocks(fk: FeynmanKac, n: int, r: int | None, rng: Any, *choices: Any) -> list[Block]:
    """Share out the replicates. The split ignores the machine, so a seed fixes the result."""
    shapes: list[tuple[int, ...]] = [(n,)]
    if r is not None:
        k = 1 if r * n <= BLOCK else min(r, _how_many_blocks(fk, n, r))
        shapes = [((r + i) // k, n) for i in range(k)]
    resampling, ess_below, on_zero = choices
    settings = [Settings(s, resampling, ess_below, on_zero, fk.shared_draws) for s in shapes]
    return list(zip(settings, checks.generators(rng, len(shapes)), strict=True))


def _how_many_blocks(fk: FeynmanKac, n: int, replicates: int) -> int:
    """An even number, each of at most 2 × BLOCK particles and 4 × BLOCK coordinates.

    Smaller blocks make the threads wait for each other. In larger ones, a model's matrix products
    start threads of their own, which compete with ours.
    """
    width = checks.states(fk.initial, 0, n, np.random.default_rng(0)).size // n
    return 2 * math.ceil(replicates * n * max(width, 2) / (8 * BLOCK))


def _join(parts: Sequence[Any]) -> Any:
    """Stack the blocks' arrays, or their steps field by field, along the replicate axis."""
    first = parts[0]
    if len(parts) == 1 or isinstance(first, int):
        return first
    if not is_dataclass(first) or isinstance(first, type):
        return np.concatenate(parts)
    names = [field.name for field in fields(first)]
    return replace(first, **{name: _join([getattr(p, name) for p in parts]) for name in names})
