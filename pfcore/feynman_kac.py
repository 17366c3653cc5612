"""A Feynman–Kac model: where particles start, how they move and how they are weighted."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore.cloud import Cloud
from pfcore.step import copy_by_weight, resample_below


@dataclass(frozen=True, eq=False, repr=False)
class FeynmanKac:
    """Everything that a particle filter needs, with the data already inside.

    initial(n, rng) draws n states at time 0.
    kernels[t-1](x, rng) moves each row of x to time t.
    log_potentials[t](previous, x) is each row's log-weight at time t, given where it came from
    (None at time 0). An entry of None means no weighting and no resampling at that time.
    selections[t](cloud, scheme, rng), if given, replaces pfcore.step.copy_by_weight at time t.
    Giving all the particles one shared random draw is an error, unless shared_draws is True.
    """

    initial: Callable[[int, Generator], ArrayLike]
    kernels: Sequence[Callable[[np.ndarray, Generator], ArrayLike]]
    log_potentials: Sequence[Callable | None]
    _: KW_ONLY
    shared_draws: bool = False
    selections: Sequence[Callable] = ()

    def __post_init__(self) -> None:
        if callable(self.kernels) or callable(self.log_potentials):
            raise TypeError("kernels and log_potentials are lists: write [kernel] * (n_steps - 1).")
        if len(self.kernels) != len(self.log_potentials) - 1:
            raise ValueError(
                f"Got {len(self.kernels)} kernels and {len(self.log_potentials)} log_potentials. "
                "There must be one more potential than kernels; the first, for time 0, may be None."
            )
        if len(self.selections) not in (0, len(self)):
            raise ValueError(f"Give {len(self)} selections, one for each step, or none.")

    def resample(self, t: int, below: float, scheme: Any, cloud: Cloud, rng: Generator) -> tuple:
        """The third move at time t, if the ESS is below the threshold: a Step's last fields."""
        below, no_debt = 0.0 if self.log_potentials[t] is None else below, 0.0 * cloud.ess
        if self.selections:
            return *resample_below(below, cloud, self.selections[t], scheme, rng), no_debt
        return *resample_below(below, cloud, copy_by_weight, scheme.trusting, rng), no_debt

    def online(self) -> "FeynmanKac":
        """This model, if its steps can be taken without knowing the later observations."""
        return self

    def __len__(self) -> int:
        return len(self.log_potentials)

    def __repr__(self) -> str:
        weighted = sum(potential is not None for potential in self.log_potentials)
        return f"Feynman–Kac model with {len(self)} steps, {weighted} of them weighted"
