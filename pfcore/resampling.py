"""Four ways to choose N ancestors so that particle i has N·W[i] children on average.

Each scheme drops N points on [0, 1) and gives particle i a child for every point in its own
stretch of the cumulative weights. They differ only in how the points are spread.

Weights have shape (N,), or (R, N) for R replicates, and need not sum to 1. The indices come back
sorted, except that the first is a uniformly random one of them: the zero convention copies the
first particle, which must therefore be a fair draw.
"""

import math

import numpy as np
from numpy.random import Generator

from pfcore._support.rows import owners_in_bulk, scheme


def owners(weights: np.ndarray, points: np.ndarray, one_per_interval: bool = False) -> np.ndarray:
    """For each point, in increasing order, the particle in whose stretch it lies."""
    if weights.ndim == 2 or len(weights) > 400:
        return owners_in_bulk(weights, points, one_per_interval)  # the same, only quicker
    ends = np.add.accumulate(weights)
    if not one_per_interval:
        points.sort()
    return (ends / ends[-1]).searchsorted(points, side="right")


@scheme
def multinomial(weights: np.ndarray, rng: Generator) -> np.ndarray:
    """N independent points. This is the scheme that the course's proofs assume."""
    points = rng.random(weights.shape)
    return owners(weights, points)  # the index of the particle whose stretch holds each


@scheme
def stratified(weights: np.ndarray, rng: Generator) -> np.ndarray:
    """One independent point in each of the N intervals [j/N, (j+1)/N)."""
    return _spaced(weights, rng.random(weights.shape))


@scheme
def systematic(weights: np.ndarray, rng: Generator) -> np.ndarray:
    """A comb of N points 1/N apart, shifted by a single random offset."""
    return _spaced(weights, rng.random((*weights.shape[:-1], 1)))


def _spaced(weights: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    n = weights.shape[-1]
    points = (np.arange(0.0, n) + offsets) / math.nextafter(n, math.inf)  # so none rounds up to 1
    return owners(weights, points, one_per_interval=True)


@scheme
def residual(weights: np.ndarray, rng: Generator) -> np.ndarray:
    """⌊N·W[i]⌋ children for certain; the rest are multinomial on the fractions left over."""
    n = weights.shape[-1]
    expected = n * weights
    certain = np.floor(expected * (1 + 1e-14))  # 49 × (1/49) rounds to just below 1
    taken = certain.sum(axis=-1, keepdims=True)
    fractions = np.maximum(expected - certain, 0) + (taken == n)
    fractions /= fractions.sum(axis=-1, keepdims=True)
    # Points at 1 or above are spare. They come out as index N, and so sort last.
    sure = owners(certain / taken, (np.arange(n) + 0.5) / taken)
    lucky = owners(fractions, np.where(np.arange(n) < n - taken, rng.random(weights.shape), 1))
    return np.sort(np.concatenate([sure, lucky], axis=-1))[..., :n]


SCHEMES = {each.__name__: each for each in (multinomial, stratified, systematic, residual)}
