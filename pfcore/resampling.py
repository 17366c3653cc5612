"""Four ways to choose N ancestors so that particle i has N·W[i] children on average.

Each scheme drops N points on [0, 1) and gives particle i a child for every point in its own
stretch of the cumulative weights. They differ only in how the points are spread.

Weights have shape (N,), or (R, N) for R replicates, and need not sum to 1. The indices come back
sorted, except that the first is a uniformly random one of them: the zero convention copies the
first particle, which must therefore be a fair draw.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def multinomial(weights: ArrayLike, rng: Any) -> np.ndarray:
    """N independent points: the scheme of the consistency theorem."""
    cdf, rng = _cdf(weights), np.random.default_rng(rng)
    return _fair_first(_rank(_merge(cdf, rng.random(cdf.shape))), rng)


def stratified(weights: ArrayLike, rng: Any) -> np.ndarray:
    """One independent point in each of the N intervals [j/N, (j+1)/N)."""
    cdf, rng = _cdf(weights), np.random.default_rng(rng)
    n = cdf.shape[-1]
    j = np.minimum((n * cdf).astype(np.intp), n - 1)  # the interval in which each stretch ends
    offsets = np.take_along_axis(rng.random(cdf.shape), j, axis=-1)
    return _ancestors(j + (offsets < n * cdf - j), rng)


def systematic(weights: ArrayLike, rng: Any) -> np.ndarray:
    """A comb of N points 1/N apart, shifted by a single random offset."""
    cdf, rng = _cdf(weights), np.random.default_rng(rng)
    scaled = cdf.shape[-1] * cdf
    j = scaled.astype(np.intp)
    return _ancestors(j + (rng.random((*cdf.shape[:-1], 1)) < scaled - j), rng)


def residual(weights: ArrayLike, rng: Any) -> np.ndarray:
    """⌊N·W[i]⌋ children for certain; the rest are multinomial on the fractions left over."""
    cdf, rng = _cdf(weights), np.random.default_rng(rng)
    n = cdf.shape[-1]
    w = np.asarray(weights, dtype=float)
    expected = w / w.sum(axis=-1, keepdims=True) * n
    certain = (expected * (1 + 1e-14)).astype(np.intp)  # 49 × (1/49) rounds to just below 1
    left = n - certain.sum(axis=-1, keepdims=True)
    points = np.where(np.arange(n) < left, rng.random(cdf.shape), 1.0)  # 1.0 is below nothing
    fractions = np.where(left > 0, np.maximum(expected - certain, 0), 1.0)
    return _ancestors(certain.cumsum(axis=-1) + _rank(~_merge(_cdf(fractions), points)), rng)


SCHEMES = {scheme.__name__: scheme for scheme in (multinomial, stratified, systematic, residual)}


def _cdf(weights: ArrayLike) -> np.ndarray:
    """Cumulative weights that end at exactly 1, so that every point has an owner."""
    w = np.asarray(weights, dtype=float)
    if w.ndim not in (1, 2) or w.size == 0 or (w.ndim == 2 and w.shape[1] == 1 and (w != 1).any()):
        raise ValueError(f"weights must have shape (N,) or (replicates, N); got {w.shape}.")
    total = w.sum(axis=-1, keepdims=True)
    if not (w.min() >= 0 and total.min() > 0 and total.max() < np.inf):
        raise ValueError(
            "weights must be finite, non-negative and not all zero. "
            "If these are log-weights, pass np.exp(log_w - log_w.max())."
        )
    shares = w / total
    shares *= 2.0**62  # finer than any uniform draw; whole numbers add up exactly, and faster
    running = shares.astype(np.int64).cumsum(axis=-1)
    return np.divide(running, running[..., -1:], out=shares)


def _merge(cdf: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Sort each row's cdf and points together, and say which of the sorted entries are points.

    With _rank, this is np.searchsorted(cdf, np.sort(points), "right") for all the rows at once.
    """
    keys = np.concatenate([cdf, points], axis=-1).view(np.uint64)  # these sort as the floats do
    keys <<= 1
    keys[..., cdf.shape[-1] :] |= 1  # the last bit marks a point
    keys.sort(axis=-1)
    keys &= 1
    return keys.astype(bool)


def _rank(marked: np.ndarray) -> np.ndarray:
    """For each marked entry, how many unmarked ones precede it in its row. Half are marked."""
    n = marked.shape[-1] // 2
    places = marked.ravel().nonzero()[0].reshape(-1, n)
    places -= np.arange(n)
    places -= np.arange(0, marked.size, 2 * n)[:, None]
    return places.reshape(*marked.shape[:-1], n)


def _ancestors(below: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Ancestor indices, given how many points lie below the end of each particle's stretch."""
    n = below.shape[-1]
    starts = np.arange(0, below.size, n)[:, None]  # where each replicate begins, when flattened
    # The owner of point j is the number of stretches that end at or before it.
    owners = np.bincount((below + starts).ravel())[:-1].cumsum().reshape(-1, n)
    owners -= starts
    return _fair_first(owners.reshape(below.shape), rng)


def _fair_first(ancestors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Swap each row's first entry with a uniformly random one."""
    n, flat = ancestors.shape[-1], ancestors.reshape(-1)
    first = np.arange(0, flat.size, n) if ancestors.ndim == 2 else 0
    lucky = first + np.intp(n * rng.random(ancestors.shape[:-1]))
    flat[first], flat[lucky] = flat[lucky], flat[first]
    return ancestors
