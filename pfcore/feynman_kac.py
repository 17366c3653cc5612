"""A Feynman–Kac model: where particles start, how they move and how they are weighted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore.cloud import Cloud

Initial = Callable[[int, Generator], ArrayLike]
Kernel = Callable[[np.ndarray, Generator], ArrayLike]
LogPotential = Callable[[np.ndarray | None, np.ndarray], ArrayLike]
Scheme = Callable[[np.ndarray, Generator], np.ndarray]
Selection = Callable[[Cloud, Scheme, Generator], tuple[Cloud, np.ndarray]]


def copy_by_weight(cloud: Cloud, scheme: Scheme, rng: Generator) -> tuple[Cloud, np.ndarray]:
    """The usual selection: copy particles in proportion to their weights, then reset those."""
    ancestors = scheme(cloud.weights, rng)
    return Cloud.equally_weighted(cloud.copies(ancestors), ancestors.shape), ancestors


@dataclass(frozen=True, eq=False, repr=False)
class FeynmanKac:
    """Everything that a particle filter needs, with the data already inside.

    initial(n, rng) draws n states at time 0.
    kernels[t-1](x, rng) moves each row of x to time t.
    log_potentials[t](previous, x) is each row's log-weight at time t, given where it came from
    (None at time 0). An entry of None means no weighting and no resampling at that time.
    Giving all the particles one shared random draw is an error, unless shared_draws is True.

    Only the variants need the rest. selections[t] replaces copy_by_weight at time t, and
    looks_ahead says that it uses the next observation. If sampled_columns is given, a particle's
    later columns are computed from those, and must not be jittered.
    """

    initial: Initial
    kernels: Sequence[Kernel]
    log_potentials: Sequence[LogPotential | None]
    _: KW_ONLY
    shared_draws: bool = False
    selections: Sequence[Selection] = ()
    looks_ahead: bool = False
    sampled_columns: int | None = None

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

    def stages(self) -> Iterator[tuple[Callable, LogPotential | None, Selection]]:
        """How to move, weight and select at each time."""
        moves: list[Callable] = [self.initial, *self.kernels]
        selections = self.selections or [copy_by_weight] * len(self)
        return zip(moves, self.log_potentials, selections, strict=True)

    def __len__(self) -> int:
        return len(self.log_potentials)

    def __repr__(self) -> str:
        weighted = sum(potential is not None for potential in self.log_potentials)
        return f"Feynman–Kac model with {len(self)} steps, {weighted} of them weighted"
