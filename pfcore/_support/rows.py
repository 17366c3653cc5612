"""Quick arithmetic on one row of weights, or on a row for each replicate."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

LOWEST = np.finfo(float).min


def some(flags: Any) -> Any:
    return flags.any() if flags.ndim else flags


def peak(columns: np.ndarray) -> Any:
    """The largest of each column, but never −inf, which cannot be subtracted from itself."""
    if columns.ndim == 1:
        return max(columns[columns.argmax()], LOWEST)
    return columns.max(axis=0, initial=LOWEST)


def dot(weights: np.ndarray, values: np.ndarray) -> Any:
    """Σ W v. BLAS gets only small sums: it rounds large ones differently on different cores."""
    if weights.ndim == 1 and values.size <= 4096:
        if values.ndim == 1:
            return np.vdot(weights, values)
        if values.ndim == 2 and math.isfinite(np.vdot(values, values)):  # 0 × inf would warn
            return weights.dot(values)
    return np.einsum("n,n...->..." if weights.ndim == 1 else "rn,rn...->r...", weights, values)


def owners_in_bulk(weights: np.ndarray, points: np.ndarray, one_per_interval: bool) -> np.ndarray:
    """np.searchsorted(ends, np.sort(points), "right") for each row's cumulative weights."""
    n, ends = weights.shape[-1], (weights * 2.0**62).astype(np.int64).cumsum(-1).astype(float)
    np.divide(ends.T, ends.T[-1].copy(), out=ends.T)  # whole numbers added exactly, and quickly
    starts = np.arange(0, weights.size, n)[:, None] if weights.ndim == 2 else 0
    if one_per_interval:  # count the points below each end, and from those the ends below a point
        j = (ends * math.nextafter(n, 0)).astype(np.intp)
        j = j + starts if weights.ndim == 2 else j
        j += points.take(j) < ends
        places = np.bincount(j.ravel())[:-1].cumsum()
    else:  # sort the ends and the points together, as bits, with a last bit that marks a point
        keys = np.concatenate([ends, points], axis=-1).view(np.uint64)
        keys <<= 1
        keys[..., n:] |= 1
        keys.sort(axis=-1)
        keys &= 1
        places = keys.astype(bool).ravel().nonzero()[0] - np.arange(weights.size)
    return places if weights.ndim == 1 else places.reshape(weights.shape) - starts


def scheme(draw: Callable) -> Callable[[Any, Any], np.ndarray]:
    """Swap a scheme's first ancestor with a random one, and let it take any weights and seed."""

    def trusting(w: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        ancestors, place = draw(w, rng), w.shape[-1] * rng.random(w.shape[:-1] or None)
        first: Any = 0 if w.ndim == 1 else (np.arange(len(w)), 0)
        lucky = int(place) if w.ndim == 1 else (first[0], place.astype(np.intp))
        ancestors[first], ancestors[lucky] = ancestors[lucky], ancestors[first]
        return ancestors

    @wraps(draw)
    def checked(weights: Any, rng: Any) -> np.ndarray:
        w = np.asarray(weights, dtype=float, order="C")  # in which rows are summed accurately
        if w.ndim not in (1, 2) or w.size == 0 or (w.shape[1:] == (1,) and (w != 1).any()):
            raise ValueError(f"weights must have shape (N,) or (replicates, N); got {w.shape}.")
        total = w.sum(axis=-1, keepdims=True)
        if not (w.min() >= 0 and total.min() > 0 and total.max() < np.inf):
            cure = "If these are log-weights, pass np.exp(log_w - log_w.max())."
            raise ValueError(f"weights must be finite, non-negative and not all zero. {cure}")
        return trusting(w / total, np.random.default_rng(rng))

    checked.trusting = trusting  # type: ignore[attr-defined]  # for weights that sum to 1
    return checked
