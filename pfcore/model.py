"""A state-space model, and the two things to do with one: filter it or simulate it."""

import reprlib
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore import checks
from pfcore.feynman_kac import FeynmanKac, Initial
from pfcore.observations import timeline


@dataclass(eq=False, repr=False)
class Model:
    """A hidden Markov chain and a sensor, as functions of an array with one row per particle.

    initial(n, rng) draws n states at time 0.
    transition(x, rng) moves each row one step; with actions it is transition(x, rng, action).
    log_likelihood(y, x) is the log-density of the observation y at each row.
    observe(x, rng) draws one observation for each row. Only pfcore.simulate needs it.

    They must be pure: each may be called more than once, and from several threads.
    Giving all the particles one shared random draw is an error, unless shared_draws is True.
    """

    initial: Initial
    transition: Callable[..., ArrayLike]
    log_likelihood: Callable[[Any, np.ndarray], ArrayLike]
    observe: Callable[[np.ndarray, Generator], ArrayLike] | None = None
    _: KW_ONLY
    shared_draws: bool = False

    def __post_init__(self) -> None:
        for name in ("initial", "transition", "log_likelihood"):
            if not callable(getattr(self, name)):
                raise TypeError(f"{name} must be a function; got {getattr(self, name)!r}.")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: a state-space model>"


@dataclass(frozen=True, eq=False)
class Move:
    """A user's sampler with the action, if any, filled in. Errors quote it as it was called."""

    sampler: Callable
    call: str  # such as "transition(x, rng)"
    action: tuple = ()

    def __call__(self, given: Any, rng: Generator) -> ArrayLike:
        return self.sampler(given, rng, *self.action)

    @cached_property
    def kind(self) -> tuple:
        """Actions of the same signs probably take the same branch of the user's code."""
        return self.call, *map(_signs, self.action)

    @property
    def __name__(self) -> str:
        return self.call[:-1] + "".join(f", action={_brief(a)}" for a in self.action) + ")"


@dataclass(frozen=True, eq=False)
class Potential:
    """A model's log-likelihood with one observation filled in."""

    log_likelihood: Callable
    y: Any

    def __call__(self, previous: np.ndarray | None, x: np.ndarray) -> ArrayLike:
        return self.log_likelihood(self.y, x)

    @property
    def __name__(self) -> str:
        return f"log_likelihood(y={_brief(self.y)}, x)"


def _signs(action: Any) -> Any:
    if isinstance(action, np.ndarray | list | tuple) and np.iterable(action):
        return tuple(map(_signs, action[:8]))
    if isinstance(action, Real | np.bool_):
        return float(action) > 0, float(action) < 0
    return action if isinstance(action, str) else type(action)


def _brief(value: Any) -> str:
    return reprlib.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def bootstrap(model: Model, observations: Any, actions: Any = None) -> FeynmanKac:
    """The bootstrap filter's model: move by the transition, weight by the likelihood.

    observations[t] belongs to the state at time t; None or NaN means that there is none.
    actions[t-1], if given, drives the move to time t.
    """
    return along(model, *timeline(observations, actions))


def along(model: Model, ys: list, moves: list[tuple]) -> FeynmanKac:
    """The same, for observations and actions that have been through timeline()."""
    if not isinstance(model, Model):
        raise TypeError(
            f"model must be a pfcore.Model; got {type(model).__name__}. "
            "Build one with pfcore.Model(initial, transition, log_likelihood)."
        )
    return FeynmanKac(
        Move(model.initial, "initial(n, rng)"),
        [Move(model.transition, "transition(x, rng)", action) for action in moves],
        [None if y is None else Potential(model.log_likelihood, y) for y in ys],
        shared_draws=model.shared_draws,
    )


def simulate(
    model: Model, n_steps: int, *, rng: Any = None, actions: Any = None
) -> tuple[np.ndarray, np.ndarray]:
    """One hidden path and its observations, at times 0 to n_steps - 1."""
    fk = bootstrap(model, [None] * checks.count("n_steps", n_steps, most=10**6), actions)
    if model.observe is None:
        raise ValueError("To simulate observations, give the model observe=lambda x, rng: ...")
    rng = np.random.default_rng(rng)  # not the filter's stream, even for the same seed
    path = [checks.states(fk.initial, 0, 1, rng)]
    for t, kernel in enumerate(fk.kernels, start=1):
        path.append(checks.states(kernel, t, path[-1], rng))
    ys = [checks.rows(model.observe, t, 1, x.copy(), rng) for t, x in enumerate(path)]
    if any(y.dtype.kind == "f" and np.isnan(y).all() for y in ys):
        raise ValueError(
            "observe returned NaN, which would later be read as a missing observation."
        )
    return np.concatenate(path), np.concatenate(ys)
