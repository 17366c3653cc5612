"""Shake the particles after resampling, so that copies come apart. This changes the target."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pfcore.cloud import Cloud
from pfcore.exact.gaussian import square_root
from pfcore.feynman_kac import FeynmanKac
from pfcore.step import copy_by_weight
from pfcore.variants.marginal import Marginalised

Array = np.ndarray


def jittered(fk: FeynmanKac, sd: ArrayLike, *, positive: ArrayLike = False) -> FeynmanKac:
    """Add Gaussian noise of a fixed standard deviation, for all coordinates or one for each.

    Coordinates marked positive are shaken on the log scale, so their sd is a relative one.
    The noise comes at each resampling. If that is every step, the filter converges to a model with
    that much extra noise, and not to the original.
    """
    sd = _size("sd", sd)
    return _shaking(fk, positive, lambda x, weights, z: _per_coordinate("sd", sd, x) * z)


def regularised(fk: FeynmanKac, scale: float = 1.0, *, positive: ArrayLike = False) -> FeynmanKac:
    """Add Gaussian noise shaped like the weighted cloud, with a bandwidth that shrinks with N.

    The bandwidth is scale × (4 / ((d + 2) N))^(1 / (d + 4)), the rule of thumb for a Gaussian
    density estimate. Coordinates marked positive are shaken on the log scale. In an auxiliary
    filter the cloud is the one being resampled, with its look-ahead weights.
    """
    factor = float(_size("scale", scale))

    def noise(x: Array, weights: Array, z: Array) -> Array:
        n, d = x.shape[-2:]
        centred = x - np.einsum("...n,...nd->...d", weights, x)[..., None, :]
        covariance = np.einsum("...n,...ni,...nj->...ij", weights, centred, centred)
        return factor * (4 / ((d + 2) * n)) ** (1 / (d + 4)) * z @ square_root(covariance).mT

    return _shaking(fk, positive, noise)


def _shaking(fk: FeynmanKac, positive: ArrayLike, noise: Callable) -> FeynmanKac:
    if not isinstance(fk, FeynmanKac):
        raise TypeError("Pass a pfcore.FeynmanKac, such as pfcore.bootstrap(model, observations).")
    if np.asarray(positive).dtype != bool:
        raise TypeError(
            f"positive must be True, False, or one of them per coordinate; got {positive!r}."
        )
    columns = slice(fk.sampled_columns if isinstance(fk, Marginalised) else None)
    shake = partial(_shake, columns, positive, noise)
    selections = fk.selections or [copy_by_weight] * len(fk)
    return replace(fk, selections=[partial(shake, select) for select in selections])


def _shake(
    columns: slice,
    positive: ArrayLike,
    noise: Callable,
    select: Callable,
    cloud: Cloud,
    scheme: Callable,
    rng: Generator,
) -> tuple[Cloud, Array]:
    if cloud.particles.dtype.kind != "f":
        raise TypeError(
            f"Only a continuous state can be jittered; this one is {cloud.particles.dtype}."
        )
    copies, ancestors = select(cloud, scheme, rng)
    shaken = copies.particles.reshape(*copies.weights.shape, -1).copy()
    before, after = cloud.particles.reshape(shaken.shape)[..., columns], shaken[..., columns]
    positive = _per_coordinate("positive", positive, before)
    before = np.where(cloud.weights[..., None] > 0, before, 1.0)  # dead particles have no say
    if (before[..., positive] <= 0).any():
        raise ValueError("A coordinate marked positive is 0 or negative before it is jittered.")
    before[..., positive] = np.log(before[..., positive])
    kick = noise(before, cloud.weights, rng.standard_normal(after.shape))
    after[:] = np.where(positive, after * np.exp(kick * positive), after + kick)
    return replace(copies, particles=shaken.reshape(copies.particles.shape)), ancestors


def _size(name: str, value: ArrayLike) -> Array:
    size = np.array(value, dtype=float)
    if not (np.isfinite(size) & (size >= 0)).all():
        raise ValueError(f"{name} must be finite and not negative; got {value!r}.")
    return size


def _per_coordinate(name: str, value: ArrayLike, x: Array) -> Array:
    if np.size(value) not in (1, x.shape[-1]):
        raise ValueError(f"{name} has {np.size(value)} entries, but the state has {x.shape[-1]}.")
    return np.broadcast_to(np.ravel(value), x.shape[-1:])
