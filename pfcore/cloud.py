"""A weighted cloud of particles: the filter's stand-in for a probability law."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pfcore import checks

TestFunction = Callable[[np.ndarray], ArrayLike]


@lru_cache(maxsize=64)
def _equal_weights(shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    return np.broadcast_to(1 / shape[-1], shape), np.broadcast_to(-np.log(shape[-1]), shape)


@dataclass(frozen=True, eq=False, repr=False)
class Cloud:
    """N particles whose weights sum to 1. With replicates, every array gains a leading axis.

    The one exception is the weighted cloud of a step at which every particle was impossible.
    Its weights are all 0 and, by the zero convention, so is every summary of it.
    """

    particles: np.ndarray
    weights: np.ndarray
    log_weights: np.ndarray  # these are what the next step uses: they cannot underflow

    def __post_init__(self) -> None:
        for array in (self.particles, self.weights, self.log_weights):
            array.setflags(write=False)

    @classmethod
    def equally_weighted(cls, particles: np.ndarray, shape: tuple[int, ...]) -> "Cloud":
        return cls(particles, *_equal_weights(shape))

    @property
    def rows(self) -> np.ndarray:
        """The particles as callbacks see them: one row each, with replicates run together."""
        x = self.particles  # always a view, so that a callback cannot reshape the original
        return x.view() if self.weights.ndim == 1 else x.reshape(-1, *x.shape[2:])

    def copies(self, ancestors: np.ndarray) -> np.ndarray:
        """The particles with the given indices, each taken from its own replicate."""
        if ancestors.ndim == 2:  # replicate r's particles start at row r·N
            ancestors = ancestors + np.arange(0, ancestors.size, ancestors.shape[1])[:, None]
        return self.rows.take(ancestors, axis=0)

    @cached_property
    def ess(self) -> Any:
        """The effective sample size 1 / Σ W², from 1 to N; 0 if every weight is zero."""
        n, squares = self.weights.shape[-1], np.einsum("...n,...n", self.weights, self.weights)
        return np.sign(squares) * n / np.maximum(n * squares, 1)  # rounding cannot take it past N

    def expect(self, phi: TestFunction | None = None) -> Any:
        """The weighted average Σ W φ(particle). By default φ is the state itself."""
        values = self._values(phi)
        average = self._average(values)
        return average if math.isfinite(average.sum()) else self._average(self._finite(values))

    def mean(self) -> Any:
        return self.expect()

    def variance(self, phi: TestFunction | None = None) -> Any:
        """The weighted variance of each coordinate of φ."""
        values = self._finite(self._values(phi))
        centre = np.expand_dims(self._average(values), self.weights.ndim - 1)
        return self._average(np.where(self._spread(values) > 0, values - centre, 0) ** 2)

    def quantile(self, q: ArrayLike, phi: TestFunction | None = None) -> Any:
        """The least value of φ with weight q at or below it, for each level q and coordinate."""
        values, axis = self._finite(self._values(phi)), self.weights.ndim - 1
        weights = self._spread(values)
        weights = weights + ~weights.any(axis, keepdims=True)  # a weightless cloud is all zeros
        weights = weights / weights.max(axis, keepdims=True)  # equal weights now add up exactly
        found = np.quantile(values, np.asarray(q), axis, method="inverted_cdf", weights=weights)
        return np.moveaxis(found, np.ndim(q), 0) if axis else found

    def _values(self, phi: TestFunction | None) -> np.ndarray:
        values = self.rows if phi is None else checks.rows(phi, None, self.weights.size, self.rows)
        if values.dtype.kind not in "fiub":
            raise TypeError(f"Cannot average values of type {values.dtype}. Pass a numeric phi.")
        return values.astype(float, copy=False).reshape(self.weights.shape + values.shape[1:])

    def _finite(self, values: np.ndarray) -> np.ndarray:
        values = np.where(self._spread(values) > 0, values, 0)  # dead particles have no say
        if not np.isfinite(values).all():
            raise ValueError("The state, or phi, is NaN or infinite at a particle with weight.")
        return values

    def _spread(self, values: np.ndarray) -> np.ndarray:
        """Each particle's weight, repeated for each of its coordinates."""
        extra = (1,) * (values.ndim - self.weights.ndim)
        return np.broadcast_to(self.weights.reshape(self.weights.shape + extra), values.shape)

    def _average(self, values: np.ndarray) -> Any:
        # einsum, unlike @, rounds the same way whatever the number of cores.
        shape = self.weights.shape
        total = np.einsum("...n,...nk->...k", self.weights, values.reshape(*shape, -1), order="C")
        return total.reshape(shape[:-1] + values.shape[len(shape) :])[()]

    def __repr__(self) -> str:
        *replicates, n = self.weights.shape
        copies = f" × {replicates[0]:,} replicates" if replicates else ""
        return f"Cloud of {n:,} particles{copies}, ESS {np.mean(self.ess):,.1f}"
