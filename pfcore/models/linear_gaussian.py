"""A linear model with Gaussian noise, whose exact filter is Kalman's."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore.exact.gaussian import times
from pfcore.exact.kalman import KalmanFilter, LinearSystem, kalman_filter, log_likelihood
from pfcore.exact.smoother import kalman_smoother
from pfcore.model import Model


class LinearGaussian(Model):
    """X' = A X + B·action + Normal(0, Q), observed as Y = H X + Normal(0, R).

    The covariances are variances, not standard deviations. A and H default to the identity.
    A scalar initial_mean gives particles of shape (n,); a vector gives (n, d).
    A sensor that reads NaN is left out for that step.
    """

    def __init__(
        self,
        *,
        initial_mean: ArrayLike,
        initial_covariance: ArrayLike,
        transition_covariance: ArrayLike,
        observation_covariance: ArrayLike,
        transition_matrix: ArrayLike | None = None,
        observation_matrix: ArrayLike | None = None,
        action_matrix: ArrayLike | None = None,
    ) -> None:
        identity = np.eye(np.size(initial_mean))
        self.system = LinearSystem(
            initial_mean,
            initial_covariance,
            identity if transition_matrix is None else transition_matrix,
            transition_covariance,
            identity if observation_matrix is None else observation_matrix,
            observation_covariance,
            action_matrix,
        )
        super().__init__(
            self._initial, self._transition, self._log_likelihood, self._observe, rowwise=True
        )

    def exact(self, observations: Any, actions: Any = None) -> KalmanFilter:
        return kalman_filter(self.system, observations, actions)

    def smoothed(self, observations: Any, actions: Any = None) -> KalmanFilter:
        """Each state's law given all the observations, later ones included."""
        return kalman_smoother(self.system, observations, actions)

    def _initial(self, n: int, rng: Generator) -> np.ndarray:
        x = self.system.m0 + _noise(self.system.root_P0, n, rng)
        return x.reshape(n, *self.system.state_shape)

    def _transition(self, x: np.ndarray, rng: Generator, *action: ArrayLike) -> np.ndarray:
        return (self.system.drift(x, *action) + _noise(self.system.root_Q, len(x), rng)).reshape(
            x.shape
        )

    def _log_likelihood(self, y: ArrayLike, x: np.ndarray) -> np.ndarray:
        return log_likelihood(y, x.reshape(len(x), -1), self.system.H, self.system.root_R)

    def _observe(self, x: np.ndarray, rng: Generator) -> np.ndarray:
        y = times(self.system.H, x.reshape(len(x), -1)) + _noise(self.system.root_R, len(x), rng)
        return y[:, 0] if y.shape[1] == 1 else y


def _noise(root: np.ndarray, n: int, rng: Generator) -> np.ndarray:
    return times(root, rng.standard_normal((n, len(root))))
