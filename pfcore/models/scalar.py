"""Any model with a scalar state, written with scipy.stats laws."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore._support.callbacks import private
from pfcore._support.inputs import by_position
from pfcore.exact.grid import GridFilter, grid_filter, grid_smoother
from pfcore.model import Model


def _law(name: str, law: Any) -> Any:
    if not hasattr(law, "rvs"):
        raise TypeError(
            f"{name} must give a scipy.stats law with an rvs method, such as norm(x, 1) and not "
            f"Normal(); got {type(law).__name__}. If you can only simulate it, use pfcore.Model."
        )
    if name != "sensor" and hasattr(law, "pmf"):
        raise TypeError(f"{name} is a discrete law. For a discrete state, use FiniteModel.")
    return law


@dataclass
class _Pointwise:
    """A law for each point. The grid and the replicates both need it to ignore the other points."""

    name: str
    laws: Callable
    grid: np.ndarray
    examined: bool = False

    def __call__(self, x: Any, *action: Any) -> Any:
        law = _law(self.name, self.laws(x, *action))
        if not self.examined:
            points = np.quantile(self.grid, [0.3, 0.45, 0.55, 0.6, 0.9])
            with np.errstate(all="ignore"):
                alone = [self.laws(point, *private(action)).ppf(0.3) for point in points[:, None]]
                together = self.laws(points, *private(action)).ppf(0.3)
            if not np.allclose(np.ravel(alone), np.ravel(together), atol=0, equal_nan=True):
                raise ValueError(
                    f"{self.name} gives a point a law that depends on the other points, so there "
                    "is no exact answer on a grid. For particles that interact, use pfcore.Model."
                )
            self.examined = True
        return law


class ScalarModel(Model):
    """Three laws, which the particles sample and the grid filter integrates.

    initial     the law at time 0, such as norm(0, 1)
    transition  the law that follows x, such as lambda x: norm(0.9 * x, 1);
                with actions, lambda x, action: ...
    sensor      the law of the observation at x, continuous or discrete
    grid        the increasing points on which exact() works
    """

    def __init__(
        self, *, initial: Any, transition: Callable, sensor: Callable, grid: ArrayLike
    ) -> None:
        self.initial_law = _law("initial", initial)
        self.grid = np.array(grid, dtype=float)
        self.transition_law = _Pointwise("transition", transition, self.grid)
        self.sensor = _Pointwise("sensor", sensor, self.grid)
        super().__init__(
            self._initial, self._transition, self._log_likelihood, self._observe, rowwise=True
        )

    def exact(self, observations: Any, actions: Any = None, tolerance: float = 1e-3) -> GridFilter:
        return grid_filter(
            self.grid,
            self.initial_law.pdf,
            self._density,
            self.log_likelihood,
            observations,
            actions,
            tolerance,
        )

    def smoothed(
        self, observations: Any, actions: Any = None, tolerance: float = 1e-3
    ) -> GridFilter:
        """Each state's law given all the observations, later ones included."""
        actions = None if actions is None else by_position("actions", actions)
        filtered = self.exact(observations, actions, tolerance)
        return grid_smoother(filtered, self._density, actions, tolerance)

    def _density(self, new: np.ndarray, old: np.ndarray, *action: Any) -> np.ndarray:
        return self.transition_law(old, *private(action)).pdf(new)

    def _initial(self, n: int, rng: Generator) -> np.ndarray:
        return self.initial_law.rvs(size=n, random_state=rng)

    def _transition(self, x: np.ndarray, rng: Generator, *action: Any) -> np.ndarray:
        return self.transition_law(x, *action).rvs(size=x.shape, random_state=rng)

    def _log_likelihood(self, y: Any, x: np.ndarray) -> np.ndarray:
        law = self.sensor(x)
        return np.broadcast_to(law.logpmf(y) if hasattr(law, "pmf") else law.logpdf(y), x.shape)

    def _observe(self, x: np.ndarray, rng: Generator) -> np.ndarray:
        return self.sensor(x).rvs(size=x.shape, random_state=rng)
