"""The one step of the particle filter: propagate, weight, resample.

Arrays of weights have shape (N,), or (R, N) with replicates; the same lines serve both.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from pfcore import checks, independence
from pfcore.cloud import Cloud
from pfcore.feynman_kac import LogPotential, Scheme, Selection
from pfcore.resampling import SCHEMES

LOWEST = np.finfo(float).min  # stands in for −inf, which cannot be subtracted from itself


class ZeroWeightError(ValueError):
    """Every particle was impossible, so the weighted estimate would be 0/0."""


@dataclass(frozen=True)
class Settings:
    """The choices that stay fixed during a run. They are described under pfcore.run."""

    shape: tuple[int, ...]  # (N,) or (R, N)
    resampling: str
    ess_below: float | None
    on_zero: str
    shared_draws: bool
    examined: set = field(default_factory=set)  # the kinds of move known not to share draws

    def __post_init__(self) -> None:
        if not isinstance(self.resampling, str) or self.resampling not in SCHEMES:
            raise ValueError(f"resampling must be one of {list(SCHEMES)}; got {self.resampling!r}.")
        share = self.ess_below
        number = isinstance(share, Real) and not isinstance(share, bool)
        if share is not None and not (number and 0 <= share <= 1):
            raise ValueError(
                "ess_below is a fraction of N from 0 (never resample) to 1, or None (always); "
                f"got {share!r}. For the rule ESS < N/2, write ess_below=0.5."
            )
        if self.on_zero not in ("raise", "convention"):
            raise ValueError(f"on_zero must be 'raise' or 'convention'; got {self.on_zero!r}.")


@dataclass(frozen=True, eq=False)
class Step:
    """What happened at time t. With replicates, each field but t has one entry per replicate."""

    t: int
    propagated: Cloud
    weighted: Cloud
    resampled: Cloud
    ancestors: np.ndarray  # resampled particle i is a copy of propagated particle ancestors[i]
    did_resample: Any
    zero_weight: Any
    log_normaliser: Any  # the log of this step's total weight Dₜ
    log_evidence: Any  # the log of D₀ D₁ ⋯ Dₜ, the running estimate of the likelihood


@np.errstate(under="ignore")  # a weight too small for a float is 0, and that is no error
def advance(
    last: Step | None,
    move: Callable,
    log_potential: LogPotential | None,
    select: Selection,
    settings: Settings,
    rng: Generator,
) -> Step:
    """Take the filter from its last step to the next. At time 0, last is None."""
    t, old = (0, None) if last is None else (last.t + 1, last.resampled)
    log_evidence = np.zeros(settings.shape[:-1])[()] if last is None else last.log_evidence

    propagated = propagate(t, old, move, settings, rng)
    if log_potential is None:  # no observation: the prediction stands as it is
        weighted, log_d = propagated, np.zeros(settings.shape[:-1])[()]
        due = np.zeros(settings.shape[:-1], dtype=bool)[()]
    else:
        parents = None if old is None else old.rows
        log_g = checks.log_potential(log_potential, t, parents, propagated.rows)
        weighted, log_d = weight(propagated, log_g.reshape(settings.shape))
        share = settings.ess_below
        due = log_d > -np.inf if share is None else weighted.ess < share * settings.shape[-1]

    zero = log_d == -np.inf
    if settings.on_zero == "raise" and np.count_nonzero(zero):
        raise _zero_weight_error(log_potential, t)
    resampled, ancestors = resample(
        weighted, due & ~zero, zero, select, SCHEMES[settings.resampling], rng
    )
    return Step(
        t, propagated, weighted, resampled, ancestors, due | zero, zero, log_d, log_evidence + log_d
    )


def propagate(
    t: int, old: Cloud | None, move: Callable, settings: Settings, rng: Generator
) -> Cloud:
    """Move each particle independently, keeping its weight. At time 0, draw the particles."""
    shape, seen = settings.shape, None if settings.shared_draws else settings.examined
    if old is None:
        x = independence.draw(move, t, math.prod(shape), shape[-1], rng, seen)
        return Cloud.equally_weighted(x.reshape(shape + x.shape[1:]), shape)
    x = independence.draw(move, t, old.rows, shape[-1], rng, seen)
    return Cloud(x.reshape(old.particles.shape), old.weights, old.log_weights)


def weight(cloud: Cloud, log_g: np.ndarray) -> tuple[Cloud, Any]:
    """Multiply each weight W by its g and divide by D = Σ W g. Also return log D."""
    log_w = cloud.log_weights + log_g
    largest = log_w.max(axis=-1, keepdims=True)
    log_w -= np.maximum(largest, LOWEST)  # the largest weight is now 1
    w = np.exp(log_w)
    total = np.maximum(w.sum(axis=-1, keepdims=True), 1)  # all zeros stay zeros
    log_total = np.log(total)
    w /= total
    log_w -= log_total
    return Cloud(cloud.particles, w, log_w), (largest + log_total)[..., 0][()]


def resample(
    cloud: Cloud, due: Any, zero: Any, select: Selection, scheme: Scheme, rng: Generator
) -> tuple[Cloud, np.ndarray]:
    """Select in the replicates where that is due, and apply the convention where D is zero."""
    if np.count_nonzero(due) == due.size:
        return select(cloud, scheme, rng)
    n = cloud.weights.shape[-1]
    ancestors = _themselves(cloud.weights.shape)
    if not np.count_nonzero(due | zero):
        return cloud, ancestors

    arrays = cloud.particles, cloud.weights, cloud.log_weights, ancestors
    x, w, log_w, ancestors = (array.copy() for array in arrays)
    if zero.any():  # the convention: everyone copies the first particle
        x[zero], ancestors[zero] = x[zero][:, :1], 0
        w[zero], log_w[zero] = 1 / n, -np.log(n)
    if due.any():
        new, ancestors[due] = select(Cloud(x[due], w[due], log_w[due]), scheme, rng)
        x[due], w[due], log_w[due] = new.particles, new.weights, new.log_weights
    return Cloud(x, w, log_w), ancestors


@lru_cache(maxsize=2)
def _themselves(shape: tuple[int, ...]) -> np.ndarray:
    """The ancestors when nothing is resampled."""
    return np.broadcast_to(np.arange(shape[-1]), shape)


def _zero_weight_error(log_potential: Any, t: int) -> ZeroWeightError:
    return ZeroWeightError(
        f"The total weight is zero: {checks.where(log_potential, t)} ruled out every particle. "
        "Check that the model can produce this observation, and that you returned log(g) and not "
        "the log of a g that has underflowed. If so, the particles were unlucky: use more. "
        "Or pass on_zero='convention' to report 0 for this step and carry on."
    )
