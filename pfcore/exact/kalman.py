"""The Kalman filter: the exact answer when the model is linear and its noise Gaussian."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from pfcore._support.inputs import timeline

Array = np.ndarray


def times(A: Array, x: Array) -> Array:
    """Matrix times vector. Leading axes of either are a batch, here and below."""
    if x.shape[-1] == 1:  # several times quicker than a product of tiny matrices
        return A[..., 0] * x
    return x @ A.T if A.ndim == 2 else np.einsum("...ij,...j->...i", A, x)


def _is_diagonal(C: Array) -> bool:
    return bool(np.count_nonzero(C) == np.count_nonzero(C.diagonal(0, -2, -1)))


def square_root(covariance: Array) -> Array:
    """L with L Lᵀ = covariance, even if some coordinates have no noise or very different units."""
    if _is_diagonal(covariance):
        return np.sqrt(covariance)
    sd = np.sqrt(np.maximum(covariance.diagonal(0, -2, -1), 0))[..., None]
    values, vectors = np.linalg.eigh(covariance / np.where(sd * sd.mT > 0, sd * sd.mT, 1))
    return sd * (vectors * np.sqrt(np.maximum(values, 0))[..., None, :] @ vectors.mT)


def log_normal_density(x: Array, covariance: Array) -> Array:
    """The log-density of Normal(0, covariance) at x."""
    distance = np.einsum("...i,...i", x, times(_inverse(covariance), x))
    scaled = 2 * np.pi * covariance
    volume = np.log(scaled[..., 0, 0]) if x.shape[-1] == 1 else np.linalg.slogdet(scaled).logabsdet
    return -0.5 * (distance + volume)


def _inverse(matrix: Array) -> Array:
    return 1 / matrix if matrix.shape[-1] == 1 else np.linalg.inv(matrix)


def predict(m: Array, P: Array, A: Array, Q: Array) -> tuple[Array, Array]:
    """The law of A X + noise, for X ~ Normal(m, P)."""
    return times(A, m), A @ P @ A.mT + Q


def update(
    m: Array, P: Array, y: Array, H: Array, R: Array, offset: Any = 0.0
) -> tuple[Array, Array, Array]:
    """Condition Normal(m, P) on y = H X + offset + noise. Also return the log-density of y."""
    surprise, H, R = working_sensors(y, times(H, m) + offset, H, R)
    S = H @ P @ H.mT + R
    gain = P @ H.mT @ _inverse(S)
    kept = np.eye(m.shape[-1]) - gain @ H
    P = kept @ P @ kept.mT + gain @ R @ gain.mT  # this form stays positive despite rounding
    return m + times(gain, surprise), P, log_normal_density(surprise, S)


def working_sensors(
    y: ArrayLike, expected: Array, H: Array, R: Array
) -> tuple[Array, Array, Array]:
    """y − expected, H and R, without the sensors that read NaN."""
    y = np.ravel(_floats("An observation", y))
    if len(y) != H.shape[-2] or np.isinf(y).any():
        raise ValueError(f"Each observation must hold {H.shape[-2]} finite number(s); got {y}.")
    on = ~np.isnan(y)
    if on.all():
        return y - expected, H, R
    return (y - expected)[..., on], H[..., on, :], R[..., on, :][..., on]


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
        if np.linalg.eigvalsh(self.R).min() <= 0:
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


def is_covariance(C: Array) -> bool:
    variances = C.diagonal(0, -2, -1)
    if _is_diagonal(C):
        return bool((variances >= 0).all())
    sd = np.sqrt(abs(variances) + (variances == 0))[..., None]
    scaled = C / (sd * sd.mT)  # so that a huge variance cannot hide a negative one
    return bool(abs(scaled - scaled.mT).max() < 1e-10 and np.linalg.eigvalsh(scaled).min() > -1e-10)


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
    ys, moves = timeline(observations, actions)
    m, P, log_evidence, table = system.m0, system.P0, 0.0, []
    for t, y in enumerate(ys):
        try:
            if t > 0:
                m, P = predict(m, P, system.A, system.Q)
                m = m + system.push(*moves[t - 1])
            predicted = m, P
            if y is not None:
                m, P, log_density = update(m, P, np.asarray(y), system.H, system.R)
                log_evidence += float(log_density)
            if not (np.isfinite(m).all() and np.isfinite(P).all() and np.isfinite(log_evidence)):
                raise ValueError("The mean, covariance or likelihood has overflowed.")
        except ValueError as error:
            error.add_note(f"Raised at step {t} of the Kalman filter.")
            raise
        table.append((*predicted, m, P, log_evidence))
    columns = [np.array(column) for column in zip(*table, strict=True)]
    return KalmanFilter(*(c.ravel() if system.state_shape == () else c for c in columns))
