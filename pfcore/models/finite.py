"""A hidden Markov model on finitely many states."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from pfcore._support.inputs import timeline
from pfcore.exact import FiniteFeynmanKac
from pfcore.exact.finite import FiniteSmoother
from pfcore.exact.rationals import non_negative, probabilities
from pfcore.model import Model


class FiniteModel(Model):
    """A chain on the given states, whose particles are those states' values.

    initial     the law at time 0
    transition  a matrix with a row for each state, or a dictionary of matrices, one per action
    sensor      for each possible reading, its probability in each state
    """

    def __init__(
        self, *, states: Sequence, initial: Any, transition: Any, sensor: Mapping[Hashable, Any]
    ) -> None:
        self.states = np.array(states)
        d = len(self.states)
        if self.states.ndim != 1 or len(set(states)) != d:
            raise ValueError(f"states must be a list of distinct values; got {states!r}.")
        if self.states.tolist() != list(states):
            raise ValueError(f"states must be all numbers or all strings; got {states!r}.")
        if not isinstance(sensor, Mapping):
            raise TypeError("sensor is a dictionary from each reading to its chance in each state.")
        self._order = self.states.argsort()
        self.initial_law = probabilities("initial", initial, (d,))
        by_action = transition.items() if isinstance(transition, Mapping) else None
        self._kernels: dict[tuple, np.ndarray] = (
            {(a,): probabilities(f"transition[{a!r}]", M, (d, d)) for a, M in by_action}
            if by_action
            else {(): probabilities("transition", transition, (d, d))}
        )
        self.sensor = {y: non_negative(f"sensor[{y!r}]", g, (d,)) for y, g in sensor.items()}
        for state, total in zip(states, np.sum(list(self.sensor.values()), axis=0), strict=True):
            if abs(total - 1) > 1e-6:
                raise ValueError(
                    f"In state {state!r} the sensor's readings have total probability {total}, "
                    "not 1. List every reading that the sensor can give."
                )
        super().__init__(
            self._initial, self._transition, self._log_likelihood, self._observe, rowwise=True
        )

    def kernel(self, *action: Hashable) -> np.ndarray:
        """The transition matrix, in fractions, under the action if the model has actions."""
        if action not in self._kernels:
            known = [a for key in self._kernels for a in key] or "none"
            raise ValueError(f"This model's actions are {known}; got {list(action) or 'none'}.")
        return self._kernels[action]

    def potential(self, y: Any) -> np.ndarray:
        """The probability of the reading y in each state, in fractions."""
        y = y[0] if isinstance(y, list) and len(y) == 1 else y  # a column, written as lists
        if not isinstance(y, Hashable) or y not in self.sensor:
            raise ValueError(f"This sensor's readings are {list(self.sensor)}; got {y!r}.")
        return self.sensor[y]

    def exact(
        self, observations: Any, actions: Any = None, *, exact: bool | None = None
    ) -> FiniteFeynmanKac:
        """The filter: in fractions if they stay short, or if exact is True; otherwise in floats."""
        ys, moves = timeline(observations, actions)
        return FiniteFeynmanKac(
            self.initial_law,
            [self.kernel(*action) for action in moves],
            [None if y is None else self.potential(y) for y in ys],
            exact=exact,
        )

    def smoothed(
        self, observations: Any, actions: Any = None, *, exact: bool | None = None
    ) -> FiniteSmoother:
        """Each state's law given all the observations, later ones included."""
        return self.exact(observations, actions, exact=exact).smoothed()

    def _index(self, x: np.ndarray) -> np.ndarray:
        index = self._order.take(np.searchsorted(self.states, x, sorter=self._order), mode="clip")
        if (self.states[index] != x).any():
            raise ValueError(
                "A particle is in none of the states. A finite state cannot be jittered."
            )
        return index

    def _initial(self, n: int, rng: Generator) -> np.ndarray:
        return self.states[_draw(self.initial_law[None], np.zeros(n, dtype=int), rng)]

    def _transition(self, x: np.ndarray, rng: Generator, *action: Hashable) -> np.ndarray:
        return self.states[_draw(self.kernel(*action), self._index(x), rng)]

    def _log_likelihood(self, y: Hashable, x: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.potential(y).astype(float))[self._index(x)]

    def _observe(self, x: np.ndarray, rng: Generator) -> np.ndarray:
        readings = np.fromiter(self.sensor, dtype=object)
        return readings[_draw(np.transpose(list(self.sensor.values())), self._index(x), rng)]


def _draw(laws: np.ndarray, rows: np.ndarray, rng: Generator) -> np.ndarray:
    """For each i, an index drawn from laws[rows[i]]."""
    cdf = laws.astype(float).cumsum(axis=1)
    u, drawn = rng.random(len(rows)), np.zeros(len(rows), dtype=np.intp)
    for column in (cdf / cdf[:, -1:]).T[:-1]:
        drawn += column[rows] <= u
    return drawn
