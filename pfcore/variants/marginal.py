"""Rao-Blackwellisation: sample the awkward part of the state, and Kalman-filter the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore._support.callbacks import Whole, rowwise, states
from pfcore._support.inputs import timeline
from pfcore.exact import kalman
from pfcore.exact.gaussian import is_covariance, predict, product, square_root, times
from pfcore.feynman_kac import FeynmanKac
from pfcore.model import Model
from pfcore.variants.binding import Aimed, made_of

Array = np.ndarray


class ConditionallyLinear(Model):
    """A regime r that is any Markov chain, and a vector S that is linear and Gaussian given r.

    initial_regime(n, rng) and next_regime(r, rng) are like a Model's initial and transition.
    S starts from Normal(initial_mean, initial_covariance), independently of the regime.
    dynamics(r) returns (A, b, Q), for S' = A S + b + Normal(0, Q) under the new regime r.
    sensor(r) returns (H, c, R), for Y = H S + c + Normal(0, R).
    With actions, next_regime and dynamics take the action as a last argument.
    Each matrix or vector is either shared, or has a leading axis with one entry per particle.
    Where it is 1 × 1, a number or an array of shape (n,) will do.
    shared_draws and rowwise are as for a Model; rowwise then speaks for all four functions.

    A particle is a row: the regime, then S. So pfcore.bootstrap works on this model too.
    """

    def __init__(
        self,
        *,
        initial_regime: Callable,
        next_regime: Callable,
        initial_mean: ArrayLike,
        initial_covariance: ArrayLike,
        dynamics: Callable,
        sensor: Callable,
        shared_draws: bool = False,
        rowwise: bool = False,
    ) -> None:
        self.initial_regime, self.next_regime = initial_regime, next_regime
        self.dynamics, self.sensor = dynamics, sensor
        self.d = np.size(initial_mean)
        self.m0 = kalman.matrix("initial_mean", initial_mean, 1, self.d)[0]
        self.P0 = kalman.covariance("initial_covariance", initial_covariance, self.d)
        self.root_P0 = square_root(self.P0)
        self._example = states(initial_regime, 0, np.empty(2), np.random.default_rng(0))[0]
        self.regime_size = self._example.size
        super().__init__(
            self._initial,
            self._transition,
            self._log_likelihood,
            self._observe,
            shared_draws=shared_draws,
            rowwise=rowwise,
        )

    def split(self, x: Array) -> tuple[Array, Array, Array]:
        """Each row's regime, and the mean and covariance of its S (0 for a sampled S)."""
        k, d = self.regime_size, self.d
        regime = x[:, :k].reshape(len(x), *self._example.shape).astype(self._example.dtype)
        if regime.dtype.kind != "f" and (regime.reshape(len(x), k) != x[:, :k]).any():
            raise ValueError(
                "A discrete regime is no longer a whole number. It cannot be jittered."
            )
        spread = x[:, k + d : k + d + d * d] if x.shape[1] > k + d else np.zeros((len(x), d * d))
        return regime, x[:, k : k + d], spread.reshape(-1, d, d)

    def moved(self, r: Array, rng: Generator, *action: Any) -> tuple[Array, Array, Array, Array]:
        """The next regimes, with their A, their b and a root of their Q."""
        new = np.asarray(
            self.next_regime(r.view(Whole) if r.dtype.kind in "iub" else r, rng, *action)
        )
        if new.shape != r.shape or not (new.astype(r.dtype) == new).all():
            raise ValueError(
                f"next_regime must keep the regimes' shape {r.shape} and type {r.dtype}, with no "
                f"NaN; it returned {new.shape} and {new.dtype}."
            )
        return new, *self._affine("dynamics", self.dynamics(new, *action), len(r), self.d)

    def seen(self, r: Array) -> tuple[Array, Array, Array]:
        """The regimes' H, their c and a root of their R."""
        parts = self.sensor(r)
        return self._affine(
            "sensor", parts, len(r), np.shape(parts[0])[-2] if np.ndim(parts[0]) > 1 else 1
        )

    def _affine(self, name: str, parts: Any, n: int, p: int) -> tuple[Array, Array, Array]:
        matrix, offset, noise = (np.asarray(part, dtype=float) for part in parts)
        if self.d == 1 and p == 1 and matrix.ndim < 2:  # scalars: one for all, or one for each
            matrix = matrix[..., None, None]
        if p == 1:
            noise = noise[..., None, None] if noise.ndim < 2 else noise
            offset = offset[:, None] if offset.ndim == 1 and len(offset) > 1 else offset
        offset = np.full(p, offset) if offset.ndim == 0 else offset
        for part, shape in [(matrix, (p, self.d)), (offset, (p,)), (noise, (p, p))]:
            if part.shape not in (shape, (n, *shape)):
                raise ValueError(
                    f"{name} returned an array of shape {part.shape} where {shape} was needed, "
                    f"or {(n, *shape)} for one per particle."
                )
            if not np.isfinite(part).all():
                raise ValueError(f"{name} returned NaN or an infinity.")
        if not is_covariance(noise):
            raise ValueError(f"{name} returned a covariance that is asymmetric or negative.")
        return matrix, offset, square_root(noise)

    def _initial(self, n: int, rng: Generator) -> Array:
        return _row(
            self.initial_regime(n, rng), _normal(np.tile(self.m0, (n, 1)), self.root_P0, rng)
        )

    def _transition(self, x: Array, rng: Generator, *action: Any) -> Array:
        r, s, _ = self.split(x)
        r, A, b, Q = self.moved(r, rng, *action)
        return _row(r, _normal(times(A, s) + b, Q, rng))

    def _log_likelihood(self, y: ArrayLike, x: Array) -> Array:
        r, s, _ = self.split(x)
        H, c, R = self.seen(r)
        return kalman.log_likelihood(y, s, H, R, c)

    def _observe(self, x: Array, rng: Generator) -> Array:
        r, s, _ = self.split(x)
        H, c, R = self.seen(r)
        y = _normal(times(H, s) + c, R, rng)
        return y[:, 0] if y.shape[1] == 1 else y


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Marginalised(FeynmanKac):
    """A model whose particles sample their first columns, and compute the rest from those."""

    sampled_columns: int


def rao_blackwellised(
    model: ConditionallyLinear, observations: Any, actions: Any = None
) -> FeynmanKac:
    """The filter whose particles are regimes, each with its own Kalman filter for S.

    A particle is a row: the regime, the mean of S, its covariance, a square root of that, and the
    log-density that the particle gave to the latest observation. model.split takes it apart.
    """
    if not isinstance(model, ConditionallyLinear):
        raise TypeError(f"model must be a ConditionallyLinear; got {type(model).__name__}.")
    (ys, moves), d = timeline(observations, actions), model.d

    def observed(r: Array, m: Array, L: Array, y: Any) -> Array:
        log_density = np.zeros(len(m))
        if y is not None:
            H, c, R = model.seen(r)
            m, L, log_density = kalman.update(m, L, y, H, R, c)
        spreads = (np.broadcast_to(C, (len(m), d, d)) for C in (product(L, L.mT), L))
        return _row(r, m, *spreads, log_density)

    def initial_regime(n: int, rng: Generator) -> Array:
        return observed(
            model.initial_regime(n, rng), np.tile(model.m0, (n, 1)), model.root_P0, ys[0]
        )

    def next_regime(x: Array, y: Any, rng: Generator, *action: Any) -> Array:
        (r, m, _), L = model.split(x), x[:, -1 - d * d : -1].reshape(-1, d, d)
        r, A, b, Q = model.moved(r, rng, *action)
        m, L = predict(m, L, A, Q)
        return observed(r, m + b, L, y)

    start, move = (made_of(f, model.transition) for f in (initial_regime, next_regime))
    data = [(y, *action) for y, action in zip(ys[1:], moves, strict=True)]
    call = "next_regime(r, rng{:.0})"  # errors leave out y, which the user's function never sees
    return Marginalised(
        start,
        [Aimed(move, call, each) for each in data],
        [None if y is None else rowwise(lambda old, x: x[:, -1]) for y in ys],
        shared_draws=model.shared_draws,
        sampled_columns=model.regime_size,
    )


def _row(*parts: Any) -> Array:
    return np.concatenate(
        [np.reshape(part, (len(part), -1)) for part in parts], axis=1, dtype=float
    )


def _normal(means: Array, root: Array, rng: Generator) -> Array:
    return means + times(root, rng.standard_normal(means.shape))
