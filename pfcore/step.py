"""The one step of the particle filter: propagate, weight, resample.

Weights have shape (N,), or (R, N) for R replicates, and the same lines serve both.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from pfcore._support.rows import peak, some
from pfcore.cloud import TINY, Cloud, blank


@dataclass(eq=False, slots=True)
class Step:
    """What happened at time t. With replicates, each number has one entry per replicate."""

    t: int
    propagated: Cloud
    weighted: Cloud
    log_normaliser: Any  # the log of this step's total weight Dₜ
    log_evidence: Any  # the log of D₀ D₁ ⋯ Dₜ, the running estimate of the likelihood
    resampled: Cloud
    ancestors: np.ndarray  # resampled particle i is a copy of propagated particle ancestors[i]
    did_resample: Any
    log_debt: Any  # the log of a factor that an auxiliary filter owes the next D; otherwise 0

    @property
    def zero_weight(self) -> Any:
        """Was every particle impossible?"""
        return self.log_normaliser == -np.inf


def advance(
    last: Step, move: Callable, log_g: Callable | None, resample: Callable, rng: Generator
) -> Step:
    """Take the filter from its last step to the next."""
    old = last.resampled

    # 1. Propagate: move each particle. It keeps its weight.
    x = move(old.particles, rng)
    propagated = Cloud(x, old.weights, old.log_weights)

    # 2. Weight: multiply by the likelihood g, unless nothing was observed.
    if log_g is None:
        weighted, log_d = propagated, 0.0
    else:
        weighted, log_d = weight(propagated, log_g(old.particles, x))

    # 3. Resample: turn weight into number. Copy i is of particle ancestors[i].
    resampled, ancestors, did, debt = resample(weighted, rng)

    # Keep the record. The estimate Z of the evidence is the product of the D's.
    log_d = log_d + last.log_debt  # this debt is 0 until lesson 9's auxiliary filter
    t, log_z = last.t + 1, last.log_evidence + log_d
    return Step(t, propagated, weighted, log_d, log_z, resampled, ancestors, did, debt)


def weight(cloud: Cloud, log_scores: np.ndarray) -> tuple[Cloud, Any]:
    """Multiply each weight W by its g and divide by D = Σ W g. Also return log D."""
    log_w = (cloud.log_weights + log_scores).T  # .T matters only for many runs at once
    largest = peak(log_w)  # the maximum
    log_w -= largest  # the largest weight is now 1, so the total cannot underflow
    w = np.exp(log_w)
    total = np.add.reduce(w)  # the sum, which is D / exp(largest)
    divisor = total + TINY  # so that weights that are all 0 stay 0
    w *= 1 / divisor
    log_w -= np.log(divisor)
    return Cloud(cloud.particles, w.T, log_w.T), largest + np.log(total)


def copy_by_weight(cloud: Cloud, scheme: Callable, rng: Generator) -> tuple:
    """Draw N ancestors by their weights, and give the copies equal weights."""
    ancestors = scheme(cloud.weights, rng)
    return Cloud.equally_weighted(cloud.copies(ancestors), ancestors.shape), ancestors


def resample_below(
    threshold: float, cloud: Cloud, select: Callable, scheme: Callable, rng: Generator
) -> tuple[Cloud, np.ndarray, Any]:
    """Select where the ESS is below the threshold, and follow the convention where it is 0."""
    ess, (equal, log_equal, themselves) = cloud.ess, blank(cloud.weights.shape)
    zero = ess == 0.0
    due = zero | (ess < threshold)
    if not some(due):
        return cloud, themselves, due
    if not some(zero | (ess >= threshold)):
        return *select(cloud, scheme, rng), due

    # Otherwise there is a zero event, or the replicates part ways.
    x, w, log_w = cloud.particles.copy(), cloud.weights.copy(), cloud.log_weights.copy()
    ancestors, live = themselves.copy(), due & ~zero
    x[zero], ancestors[zero] = x[zero][:, :1], 0  # everyone copies the first particle
    w[zero], log_w[zero] = equal[zero], log_equal[zero]
    if live.any():
        new, ancestors[live] = select(Cloud(x[live], w[live], log_w[live]), scheme, rng)
        x[live], w[live], log_w[live] = new.particles, new.weights, new.log_weights
    return Cloud(x, w, log_w), ancestors, due
