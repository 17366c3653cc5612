"""The filtering recursion for a scalar state, by the trapezoid rule on a grid.

It is exact up to quadrature error, and it refuses a grid that is too short or too coarse.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline

from pfcore._support.callbacks import rows
from pfcore._support.inputs import timeline
from pfcore.exact.kalman import level

Array = np.ndarray
MOST_POINTS = 5000  # the transition matrix has this many entries, squared


class GridError(ValueError):
    """The grid cannot follow the law at one step."""

    def __init__(self, step: int, problem: str) -> None:
        super().__init__(step, problem)
        self.step = step

    def __str__(self) -> str:
        return "At step {} {}".format(*self.args)


@dataclass(frozen=True, eq=False, repr=False)
class GridFilter:
    """Densities on the grid, before and after weighting: one row per time."""

    grid: Array
    predictive: Array
    filter: Array
    log_evidence: Array

    def expect(self, phi: Callable[[Array], ArrayLike]) -> Array:
        """The filter's mean of φ. A finer grid is used, so that φ may jump between points."""
        n = len(self.grid)
        edges = np.interp(np.linspace(0, n - 1, 32 * (n - 1) + 1), np.arange(n), self.grid)
        middles = (edges[1:] + edges[:-1]) / 2
        masses = np.maximum(CubicSpline(self.grid, self.filter, axis=1)(middles), 0) * np.diff(
            edges
        )
        values = rows(phi, None, middles).astype(float)
        if not np.isfinite(values).all():
            raise ValueError("phi is NaN or infinite somewhere on the grid.")
        return masses / masses.sum(axis=1, keepdims=True) @ values

    @property
    def mean(self) -> Array:
        return self.filter @ (self.grid * _widths(self.grid))

    @property
    def variance(self) -> Array:
        return (self.filter * (self.grid - self.mean[:, None]) ** 2) @ _widths(self.grid)

    def quantile(self, q: float) -> Array:
        cdfs = cumulative_trapezoid(self.filter, self.grid, initial=0)
        return np.array([np.interp(level(q), cdf, self.grid) for cdf in cdfs])

    def __repr__(self) -> str:
        return (
            f"Grid filter: {len(self.filter)} steps on {len(self.grid):,} points, "
            f"log evidence {self.log_evidence[-1]:.4f}"
        )


def grid_filter(
    grid: ArrayLike,
    initial_density: Callable[[Array], Array],
    transition_density: Callable[..., Array],
    log_likelihood: Callable[[Any, Array], ArrayLike],
    observations: Any,
    actions: Any = None,
    tolerance: float = 1e-3,
) -> GridFilter:
    """transition_density(new, old[, action]) must broadcast a row of new over a column of old.

    tolerance is the share of the probability that any one step may lose or misplace.
    """
    ys, moves = timeline(observations, actions)
    x = np.array(grid, dtype=float)
    if x.ndim != 1 or not 9 <= len(x) <= MOST_POINTS or not (np.diff(x) > 0).all():
        raise ValueError(f"grid must be an increasing array of 9 to {MOST_POINTS:,} numbers.")
    widths = _widths(x)
    # Points beyond both ends act as sentries: an outlier can drag the filter off a grid that
    # holds all of the prediction.
    left, right = (np.geomspace(gap, x[-1] - x[0], 20) for gap in (x[1] - x[0], x[-1] - x[-2]))
    everywhere = np.concatenate([x, x[0] - left, x[-1] + right])
    all_widths = np.concatenate([widths, np.gradient(left), np.gradient(right)])

    n, log_evidence, table = len(x), 0.0, []
    eta, kernel = np.empty(0), np.empty(0)
    # A reading can also show that the state was off the grid some steps ago. So the probability
    # that is lost is put back at the nearest end, as `strayed`, and followed from there.
    # It is also left where it fell, as `parked`, in case the data favour it more there.
    strayed, parked = np.zeros(n), np.full(len(everywhere) - n, -np.inf)
    for t, y in enumerate(ys):
        if t == 0:
            nu = initial_density(everywhere)
        else:
            if t == 1 or not _same(moves[t - 1], moves[t - 2]):
                kernel = transition_density(everywhere, x[:, None], *moves[t - 1])
                kernel = np.broadcast_to(kernel, (n, len(everywhere)))
            nu, strayed = (eta * widths) @ kernel, strayed @ kernel[:, :n] * widths
        if np.isnan(nu[:n]).any():
            raise GridError(t, "a density is NaN. Is a scale negative or zero?")
        if not abs(nu[:n] @ widths - 1) <= tolerance:
            raise GridError(
                t,
                f"the grid holds {nu[:n] @ widths:.4g} of the predictive probability, "
                "not 1. Widen the grid, or use more points.",
            )
        with np.errstate(divide="ignore", invalid="ignore"):  # sentries may be illegal states
            log_g: Any = 0.0 if y is None else np.ravel(log_likelihood(y, everywhere))
            if y is not None and (
                np.shape(log_g) != everywhere.shape or np.result_type(log_g) == np.bool_
            ):
                raise ValueError("log_likelihood must return one logarithm for each grid point.")
            log_product = np.where(nu > 0, np.log(nu) + log_g, -np.inf)
        log_product[n:][np.isnan(log_product[n:])] = -np.inf
        largest = log_product.max()
        if not np.isfinite(largest):
            raise GridError(
                t,
                f"the likelihood of {y} is "
                + ("zero wherever the state can be." if largest < 0 else "NaN or infinite."),
            )
        product = np.exp(log_product - largest)
        c = product[:n] @ widths
        lost = (product * all_widths)[n:].reshape(2, -1).sum(axis=1)
        strayed = strayed * (product[:n] / np.maximum(nu[:n], 1e-300))
        with np.errstate(all="ignore"):
            parked = np.fmax(parked + (0 if y is None else log_g[n:]), -np.inf) - largest
            beyond = max(strayed.sum(), np.exp(parked).sum())
            parked = np.logaddexp(parked, np.log(product * all_widths)[n:]) - np.log(c)
        if lost.sum() > tolerance * c or beyond > 10 * tolerance * c:
            raise GridError(t, f"the observation {y} pulls the filter off the grid. Widen it.")
        if nu[log_product.argmax()] < 1e-250:
            raise GridError(t, f"the observation {y} is too far out: densities underflow.")
        if _too_coarse(product[:n] / c, widths, tolerance):
            raise GridError(t, "the grid is too coarse for the filter. Use more points.")
        strayed[[0, -1]] += lost
        eta, strayed = product[:n] / c, strayed / c
        log_evidence += 0.0 if y is None else np.log(c) + largest
        table.append((nu[:n], eta, log_evidence))
    return GridFilter(x, *(np.array(column) for column in zip(*table, strict=True)))


def grid_smoother(
    filtered: GridFilter,
    transition_density: Callable[..., Array],
    actions: Any = None,
    tolerance: float = 1e-3,
) -> GridFilter:
    """The same result, with each time's density conditioned on all the data."""
    x, laws, widths = filtered.grid, filtered.filter.copy(), _widths(filtered.grid)
    moves = timeline([None] * len(laws), actions)[1]
    for t in range(len(moves) - 1, -1, -1):
        if t == len(moves) - 1 or not _same(moves[t], moves[t + 1]):
            kernel = np.broadcast_to(transition_density(x, x[:, None], *moves[t]), (len(x),) * 2)
        laws[t] *= kernel @ (laws[t + 1] / np.maximum(filtered.predictive[t + 1], 1e-300) * widths)
        if _too_coarse(laws[t], widths, tolerance):
            raise GridError(t, "the grid is too coarse for the smoother. Use more points.")
    return replace(filtered, filter=laws)


def _too_coarse(density: Array, widths: Array, tolerance: float) -> bool:
    even, odd = (density[k::2] @ widths[k::2] for k in (0, 1))
    spikiness = np.abs(np.diff(density, 2)) @ widths[1:-1]  # about (spacing / s.d.)²
    return abs(even - odd) > 10 * tolerance or spikiness > 1


def _widths(x: Array) -> Array:
    """The trapezoid rule's weight for each point."""
    return np.convolve(np.diff(x), [0.5, 0.5])


def _same(action: tuple, other: tuple) -> bool:
    """Is the last kernel still good? Never for an action that has no hash, such as an array."""
    try:
        return hash(action) == hash(other) and action == other
    except TypeError:
        return False
