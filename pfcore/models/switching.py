"""A linear-Gaussian model that switches between regimes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pfcore.exact import SwitchingFilter, switching_filter
from pfcore.models.finite import FiniteModel
from pfcore.models.linear_gaussian import LinearGaussian
from pfcore.variants import ConditionallyLinear


class Switching(ConditionallyLinear):
    """A finite chain picks which of the regimes is in force. They must share their initial law.

    Column 0 of a particle is the regime's index, and the linear state follows.
    """

    def __init__(self, *, initial: Any, transition: Any, regimes: Sequence[LinearGaussian]) -> None:
        if not all(isinstance(regime, LinearGaussian) for regime in regimes):
            raise TypeError("Each of the regimes must be a LinearGaussian model.")
        self.systems = first, *others = [regime.system for regime in regimes]
        for s in others:
            same = np.array_equal(s.m0, first.m0) and np.array_equal(s.P0, first.P0)
            if not same or s.H.shape != first.H.shape:
                raise ValueError("The regimes must share their initial law and number of sensors.")
        k = len(regimes)
        self.chain = FiniteModel(
            states=range(k), initial=initial, transition=transition, sensor={0: [1] * k}
        )
        A, Q, H, R = (np.array([getattr(s, name) for s in self.systems]) for name in "AQHR")

        def dynamics(r: np.ndarray, *action: Any) -> tuple:
            pushes = np.array([np.zeros(self.d) + s.push(*action) for s in self.systems])
            return _pick(A, r), _pick(pushes, r), _pick(Q, r)

        super().__init__(
            initial_regime=self.chain.initial,
            next_regime=lambda r, rng, *action: self.chain.transition(r, rng),
            initial_mean=first.m0,
            initial_covariance=first.P0,
            dynamics=dynamics,
            sensor=lambda r: (_pick(H, r), 0.0, _pick(R, r)),
            rowwise=True,
        )

    def exact(self, observations: Any, actions: Any = None) -> SwitchingFilter:
        """By enumerating every path of the regime, so only for short records."""
        initial, kernel = self.chain.initial_law.astype(float), self.chain.kernel().astype(float)
        return switching_filter(initial, kernel, self.systems, observations, actions)


def _pick(table: np.ndarray, regimes: np.ndarray) -> np.ndarray:
    """Each particle's entry, or just one if the regimes agree, which is quicker to use."""
    return table[0] if (table == table[0]).all() else table[regimes]
