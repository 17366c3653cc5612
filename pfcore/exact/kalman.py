"""The Kalman filter: the exact answer when the model is linear and its noise Gaussian."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from pfcore._support.inputs import timeline
from pfcore.exact.gaussian import (
    condition,
    is_covariance,
    log_density,
    predict,
    square_root,
    times,
    whiten,
)

Array = np.ndarray


def update(
    m: Array, L: Array, y: Any, H: Array, noise: Array, offset: Any = 0.0
) -> tuple[Array, Array, Array]:
    """Condition Normal(m, L Lᵀ) on y = H X + offset + noise · Z. Also return y's log-density."""
    expected = times(H, m)
    surprise, H, seen = working_sensors(y, expected + offset, H, noise)
    m, L, log_density = condition(m, L, surprise, H, seen)
    # A vast mean that the reading brings back to earth leaves its rounding error behind.
    if abs(expected).max() > 1e11 * (sd := np.sqrt((noise * noise).sum(axis=-1))).min():
        vast = abs(expected) > 1e11 * sd + 1e3 * abs(np.ravel(y) - offset)
        if (vast.any(axis=-1) & (log_density > -1e4)).any():
            raise ValueError(
                "The predicted reading is over 10¹¹ times the sensor's noise, and far from the "
                "real one: floats cannot hold the answer. Is there a long gap in an unstable model?"
            )
    return m, L, log_density


def log_likelihood(y: Any, x: Array, H: Array, noise: Array, offset: Any = 0.0) -> Array:
    """The log-density of y = H x + offset + noise · Z."""
    surprise, _, noise = working_sensors(y, times(H, x) + offset, H, noise)
    L = noise if noise.shape[-1] == 1 else np.linalg.cholesky(noise @ noise.mT)
    return log_density(whiten(L, surprise), L)


def working_sensors(
    y: ArrayLike, expected: Array, H: Array, noise: Array
) -> tuple[Array, Array, Array]:
    """y − expected, H and the noise's root, without the sensors that read NaN."""
    y = np.ravel(_floats("An observation", y))
    if len(y) != H.shape[-2] or np.isinf(y).any():
        raise ValueError(f"Each observation must hold {H.shape[-2]} finite number(s); got {y}.")
    on = ~np.isnan(y)
    if on.all():
        return y - expected, H, noise
    return (y - expected)[..., on], H[..., on, :], noise[..., on, :]


class LinearSystem:
    """The checked matrices of X' = A X + B·action + Normal(0, Q) and Y = H X + Normal(0, R)."""

    def __init__(
        self,
        initial_mean: ArrayLike,
        initial_covariance: ArrayLike,
        transition_matrix: ArrayLike,
        transition_covariance: ArrayLike,
        observation_matrix: ArrayLike,
        observation_covariance: ArrayLike,
        action_matrix: ArrayLike | None = None,
    ) -> None:
        self.state_shape = np.shape(initial_mean)  # () for a scalar state
        d, p = np.size(initial_mean), len(np.atleast_2d(observation_matrix))
        self.m0 = matrix("initial_mean", initial_mean, 1, d)[0]
        self.P0 = covariance("initial_covariance", initial_covariance, d)
        self.A = matrix("transition_matrix", transition_matrix, d, d)
        self.Q = covariance("transition_covariance", transition_covariance, d)
        self.H = matrix("observation_matrix", observation_matrix, p, d)
        self.R = covariance("observation_covariance", observation_covariance, p)
        self.root_P0, self.root_Q, self.root_R = map(square_root, (self.P0, self.Q, self.R))
        sd = np.sqrt(self.R.diagonal())
        if not sd.all() or np.linalg.eigvalsh(self.R / np.outer(sd, sd)).min() < 1e-14:
            raise ValueError("observation_covariance must be positive definite.")
        self.B = None
        if action_matrix is not None:
            width = np.atleast_2d(action_matrix).shape[1]
            self.B = matrix("action_matrix", action_matrix, d, width)

    def drift(self, x: Array, *action: ArrayLike) -> Array:
        """A x + B·action for each row of x, with shape (n, d)."""
        return times(self.A, x.reshape(len(x), -1)) + self.push(*action)

    def push(self, *action: ArrayLike) -> Array | float:
        """B·action, or 0 for a model without actions."""
        if (self.B is None) != (not action):
            raise ValueError("Give both an action_matrix and actions, or neither.")
        if self.B is None:
            return 0.0
        return self.B @ matrix("Each action", action[0], 1, self.B.shape[1])[0]


def _floats(name: str, values: ArrayLike) -> Array:
    if np.asarray(values).dtype.kind in "mM":
        raise ValueError(f"{name} is a date or a duration. Convert it to a number, in your units.")
    return np.array(values, dtype=float)


def matrix(name: str, values: ArrayLike, rows: int, columns: int) -> Array:
    table = np.atleast_2d(_floats(name, values))
    if table.shape != (rows, columns) or not np.isfinite(table).all():
        raise ValueError(f"{name} must be {rows} × {columns} and finite; got {values!r}.")
    return table


def level(q: Any) -> Any:
    if not np.all((np.asarray(q) >= 0) & (np.asarray(q) <= 1)):
        raise ValueError(f"A quantile's level runs from 0 to 1; got {q!r}.")
    return q


def covariance(name: str, values: ArrayLike, d: int) -> Array:
    table = matrix(name, values, d, d)
    if not is_covariance(table):
        raise ValueError(f"{name} must be symmetric, with no negative eigenvalue; got {values!r}.")
    return table


@dataclass(frozen=True, eq=False, repr=False)
class KalmanFilter:
    """The Gaussian laws at each time. A scalar state gives arrays of shape (T,)."""

    predictive_mean: Array
    predictive_covariance: Array
    mean: Array
    covariance: Array
    log_evidence: Array

    @property
    def variance(self) -> Array:
        """The filter's variance, for each coordinate."""
        return self.covariance if self.mean.ndim == 1 else self.covariance.diagonal(0, 1, 2)

    def quantile(self, q: ArrayLike) -> Array:
        """A row for each time; with several levels, a column for each."""
        z = np.multiply.outer(ndtri(level(q)), np.sqrt(self.variance))
        return np.moveaxis(self.mean + z, np.ndim(q), 0)

    def __repr__(self) -> str:
        return f"Kalman filter: {len(self.mean)} steps, log evidence {self.log_evidence[-1]:.4f}"


def kalman_filter(system: LinearSystem, observations: Any, actions: Any = None) -> KalmanFilter:
    return gathered(system, forwards(system, *timeline(observations, actions)))


def forwards(system: LinearSystem, ys: list, moves: list[tuple]) -> Iterator[tuple]:
    """At each time: the mean and root before the observation and after it, and the log evidence."""
    m, L, log_evidence = system.m0, system.root_P0, 0.0
    for t, y in enumerate(ys):
        try:
            if t > 0:
                m, L = predict(m, L, system.A, system.root_Q)
                m = m + system.push(*moves[t - 1])
            predicted = m, L
            if y is not None:
                m, L, gained = update(m, L, y, system.H, system.root_R)
                log_evidence += float(gained)
            if not np.isfinite(m.sum() + np.vdot(predicted[1], predicted[1]) + log_evidence):
                raise ValueError("The mean, covariance or likelihood has overflowed.")
        except ValueError as error:
            error.add_note(f"Raised at step {t} of the Kalman filter.")
            raise
        yield *predicted, m, L, log_evidence


def gathered(system: LinearSystem, table: Iterable[tuple]) -> KalmanFilter:
    m_ahead, L_ahead, m, L, log_evidence = map(np.array, zip(*table, strict=True))
    columns = m_ahead, L_ahead @ L_ahead.mT, m, L @ L.mT, log_evidence
    return KalmanFilter(*(c.ravel() if system.state_shape == () else c for c in columns))
