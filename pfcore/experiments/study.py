"""The raw values of a sweep, and what can be measured from them."""

from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri, stdtrit

Array = np.ndarray
Z = ndtri(0.975)


@dataclass(frozen=True, eq=False, repr=False)
class Measured:
    """A simulated quantity with its standard error and 95% confidence interval."""

    value: Any
    error: Any
    low: Any
    high: Any

    def __getitem__(self, index: Any) -> "Measured":
        return Measured(self.value[index], self.error[index], self.low[index], self.high[index])

    def scaled(self, factor: Any) -> "Measured":
        """The same measurement in other units. The factor must be positive."""
        return Measured(*(factor * part for part in astuple(self)))

    def __repr__(self) -> str:
        rows = zip(*map(np.ravel, (self.value, self.low, self.high)), strict=True)
        return "; ".join("{:.3g} ({:.3g} to {:.3g})".format(*row) for row in rows)


def average(samples: ArrayLike, axis: int = -1) -> Measured:
    """The mean of independent samples, with Student's interval."""
    x = np.asarray(samples, dtype=float)
    n = x.shape[axis]
    unit = 2.0 ** (np.frexp(abs(x).max(axis))[1] - 1)  # in which the squares cannot underflow
    x = x / np.expand_dims(unit, axis)
    mean, error = x.mean(axis) * unit, x.std(axis, ddof=1) / np.sqrt(n) * unit
    reach = stdtrit(n - 1, 0.975) * error
    return Measured(mean, error, mean - reach, mean + reach)


def frequency(events: ArrayLike, axis: int = -1) -> Measured:
    """How often something happened. Clopper and Pearson's interval holds even for never."""
    n, k = np.shape(events)[axis], np.count_nonzero(events, axis)
    low = np.where(k > 0, betaincinv(np.maximum(k, 1), n - k + 1, 0.025), 0.0)
    high = np.where(k < n, betaincinv(k + 1, np.maximum(n - k, 1), 0.975), 1.0)
    return Measured(k / n, np.sqrt(k * (n - k) / n**3.0), low[()], high[()])


def _root_mean(squares: Array) -> Measured:
    """By the delta method, on the log scale so that the interval stays positive.

    If a handful of runs carry the whole mean, its size is unknown and the interval is (0, inf).
    """
    mean = average(squares, axis=1)
    shares = squares / np.where(mean.value > 0, squares.sum(axis=1), 1)[:, None]
    carriers = shares.sum(axis=1) / np.maximum((shares**2).sum(axis=1), 1e-300)
    known, root = carriers >= 5, np.sqrt(mean.value)
    relative = mean.error / np.where(known, 2 * mean.value, np.inf)
    reach = np.exp(stdtrit(np.maximum(carriers, 5), 0.975) * relative)
    parts = [(root * relative, np.inf), (root / reach, 0), (root * reach, np.inf)]
    return Measured(root, *(np.where(known, usual, unknown) for usual, unknown in parts))


def _differences(estimates: Array, centre: Array) -> Array:
    """estimates − centre, with mere rounding error counted as 0."""
    gaps = estimates - centre
    return np.where(abs(gaps) > 1e-14 * abs(estimates), gaps, 0.0)


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Arrays have a row for each N and a column for each replicate. No run is left out."""

    sizes: Array
    step: int
    exact: Array | None
    estimates: Array
    log_evidence: Array
    zero_weight: Array  # the total weight was zero at this step

    @property
    def errors(self) -> Array:
        if self.exact is None:
            raise ValueError("Errors need the exact answer: pass sweep(..., exact=...).")
        return _differences(self.estimates, self.exact)

    def bias(self) -> Measured:
        return average(self.errors, axis=1)

    def mse(self) -> Measured:
        return average(self.errors**2, axis=1)

    def rmse(self) -> Measured:
        return _root_mean(self.errors**2)

    def spread(self) -> Measured:
        """The standard deviation between replicates. It needs no exact answer, and sees no bias."""
        r = self.estimates.shape[1]
        deviations = _differences(self.estimates, self.estimates.mean(axis=1, keepdims=True))
        return _root_mean(deviations**2 * r / (r - 1))

    def error_probability(self, epsilon: float) -> Measured:
        """How often |error| > ε. An error that equals ε, up to rounding, does not count."""
        if not epsilon >= 0:
            raise ValueError(f"epsilon must be 0 or more; got {epsilon!r}.")
        return frequency(abs(self.errors) > epsilon + 1e-13 * abs(self.estimates), axis=1)

    def zero_frequency(self, so_far: bool = True) -> Measured:
        """How often the convention fired: at any step so far, or else at this step."""
        return frequency(self.log_evidence == -np.inf if so_far else self.zero_weight, axis=1)

    def slope(self, smallest: int = 1) -> Measured:
        """The least-squares slope of log RMSE on log N, over the sizes from `smallest` up.

        With no exact answer the spread stands in for the RMSE. The interval covers simulation
        noise only: where the curve bends, this is its average slope and not its final one.
        """
        used = self.sizes >= smallest
        size = (self.spread() if self.exact is None else self.rmse())[used]
        if used.sum() < 2:
            raise ValueError("A slope needs two or more sizes.")
        if self.zero_weight[used].all(axis=1).any():
            raise ValueError("Every run had a zero event. Can the model produce these data?")
        if not np.isfinite(size.error).all():
            raise ValueError(
                "At some N, too few runs have any error for its size to be measured. "
                "Use more replicates, or a quantity that is not known exactly."
            )
        x = np.log(self.sizes[used])
        leverage = (x - x.mean()) / (x.var() * len(x))
        slope = np.tensordot(leverage, np.log(size.value), 1)[()]
        error = np.sqrt(np.tensordot(leverage**2, (size.error / size.value) ** 2, 1))
        return Measured(slope, error, slope - Z * error, slope + Z * error)

    def __repr__(self) -> str:
        known = self.exact is not None
        columns = {"RMSE": self.rmse(), "bias": self.bias()} if known else {"spread": self.spread()}
        columns["zero events"] = self.zero_frequency()
        rows = [["N", *columns]]
        rows += [
            [f"{n:,}", *(repr(c[i]) for c in columns.values())] for i, n in enumerate(self.sizes)
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            f"Step {self.step}, {self.estimates.shape[1]:,} replicates, approximate 95% intervals"
        ]
        lines += ["   ".join(map(str.rjust, row, widths)) for row in rows]
        with suppress(ValueError):  # there may be no slope to report
            lines.append(f"slope of log {rows[0][1]} on log N: {self.slope()}")
        return "\n".join(lines)
