"""Catch the commonest silent mistake: one random draw shared by all the particles.

``x + rng.normal()`` has the right shape and runs, but moves the whole cloud as one. To find out,
hand the sampler many copies of the same particle, more than once. With independent draws the
copies cannot all agree within each call and yet disagree between calls, except with negligible
probability. A deterministic sampler agrees everywhere, and passes. If independent noise hides the
shared draw, the calls usually still differ by more than that noise can explain.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import SFC64, BitGenerator, Generator

from pfcore import checks

SOURCES, COPIES = 4, 64
MOST_CALLS, MOST_KINDS, MOST_COORDINATES = 200, 8, 32


def draw(
    sampler: Callable, t: int, given: int | np.ndarray, n: int, rng: Generator, seen: set | None
) -> np.ndarray:
    """checks.states, for replicates of n particles each.

    A sampler is examined the first time that each kind is seen, and whenever it uses suspiciously
    few random numbers. If seen is None, shared draws are meant.
    """
    total = given if isinstance(given, int) else len(given)
    if seen is None:  # one call for each replicate, so that the replicates stay independent
        parts = [n] * (total // n) if isinstance(given, int) else np.split(given, total // n)
        return np.concatenate([checks.states(sampler, t, part, rng) for part in parts])

    before = _used(rng)
    x = checks.states(sampler, t, given, rng)
    used, kind = _used(rng) - before, getattr(sampler, "kind", id(sampler))
    few = 0 < used < min(total, max(16, total / 4))
    new = (kind, few) not in seen and len(seen) < MOST_KINDS * (1 + few)
    if new:
        seen.add((kind, few))
    if (new or few) and _shares(sampler, t, given, first_time=new):
        raise ValueError(
            f"{checks.where(sampler, t)} gives every particle the same random draw, so more "
            "particles would not help. Draw once for each: rng.normal(0, 1, size=x.shape), or "
            "size=n in initial. If you mean it, give the model shared_draws=True."
        )
    return _dealt(x, sampler, n, used, rng) if t == 0 and total > n else x


def _dealt(x: np.ndarray, initial: Callable, n: int, used: int, rng: Generator) -> np.ndarray:
    """A start laid out in order, as by np.linspace, would give each replicate only a slice."""
    if used == 0:
        layout, again = (checks.states(initial, 0, n, rng) for _ in range(2))
        if np.array_equal(layout, again):
            return x if np.array_equal(layout, x[:n]) else np.concatenate([layout] * (len(x) // n))
    first, last = np.split(x.reshape(len(x), -1)[: len(x) // 2 * 2], 2)
    # Unordered rows rise from the first half to the second as often as they fall.
    lean = (last > first).sum(axis=0) - (last < first).sum(axis=0) if x.dtype.kind in "fiub" else 0
    return rng.permutation(x) if np.any(np.abs(lean) > 5 * np.sqrt(len(first))) else x


def _used(rng: Generator) -> int:
    """How many random words have been drawn: SFC64 keeps a counter as its last state word."""
    return int(rng.bit_generator.state["state"]["state"][3])


class _Watched(Generator):
    """A generator that notes the shape of each draw with too few numbers to go round."""

    def __init__(self, bit_generator: BitGenerator) -> None:
        super().__init__(bit_generator)
        self.short_draws: list[tuple[int, ...]] = []

    def __getattribute__(self, name: str) -> Any:
        found = super().__getattribute__(name)
        if name.startswith("_") or not callable(found):
            return found

        def noted(*arguments: Any, **keywords: Any) -> Any:
            drawn = found(*arguments, **keywords)
            if 0 < np.size(drawn) < COPIES:
                self.short_draws.append(np.shape(drawn))
            return drawn

        return noted


def _shares(sampler: Callable, t: int, given: int | np.ndarray, first_time: bool) -> bool:
    rng = _Watched(SFC64(t))  # a stream of its own, so that the run is not disturbed
    if isinstance(given, int):
        sources = np.zeros(SOURCES)
        copies: int | np.ndarray = SOURCES * COPIES
    else:
        sources = given[np.arange(SOURCES) * len(given) // SOURCES]
        copies = sources.repeat(COPIES, axis=0)
    kept, copies_agree, calls_differ = [], np.True_, np.False_
    for call in range(MOST_CALLS):
        rng.short_draws.clear()
        try:
            x = checks.states(sampler, t, copies, rng).reshape(SOURCES, COPIES, -1)
        except (ValueError, IndexError, AssertionError):
            return False  # written for one fixed number of particles, so it cannot be examined
        if call == 0:
            first, suspects = x[:, 0], set(rng.short_draws)
        suspects &= set(rng.short_draws)  # a draw for a random few particles changes shape
        copies_agree = copies_agree & (x == x[:, :1]).all(axis=1)
        calls_differ = calls_differ | (x[:, 0] != first)
        kept.append(x[..., :: math.ceil(x.shape[-1] / MOST_COORDINATES)].copy())
        # Two calls expose shared noise on its own. A shared coin needs many, at every step. A draw
        # under independent noise also needs many, but is looked for only the first time.
        suspect = suspects and len(rng.short_draws) < SOURCES * COPIES
        if call >= 1 and not (suspect and (first_time or copies_agree.all())):
            break
    if (copies_agree & calls_differ).any():
        return True
    if len(kept) < MOST_CALLS or x.dtype.kind not in "fiub":
        return False
    x = np.stack(kept)  # call, source, copy, coordinate
    alike = np.unique((sources[:, None] == sources).reshape(SOURCES, SOURCES, -1).all(2), axis=0)
    return any(_swayed(x[:, group].reshape(len(x), -1, x.shape[-1])) for group in alike)


def _swayed(x: np.ndarray) -> bool:
    """Does the number of copies above a quartile vary between calls twice as much as it should?

    For independent copies it is binomial, and a false alarm takes about ten standard deviations.
    """
    calls, copies, _ = x.shape
    slack = 25 / calls  # a few rare events may fall in one call by chance
    for cut in np.quantile(x, [0.25, 0.5, 0.75], axis=(0, 1), method="lower"):
        for counts in ((x > cut).sum(axis=1), (x >= cut).sum(axis=1)):  # both, in case of ties
            p = counts.mean(axis=0) / copies
            if (counts.var(axis=0) > 2 * copies * p * (1 - p) + slack).any():
                return True
    return False
