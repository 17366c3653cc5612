"""The exact filter of a linear system that switches between regimes: one Kalman filter per path."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logsumexp

from pfcore._support.inputs import timeline
from pfcore.exact.gaussian import predict
from pfcore.exact.kalman import LinearSystem, update

Array = np.ndarray
MOST_PATHS = 2**18


@dataclass(frozen=True, eq=False)
class SwitchingFilter:
    regime: Array  # [t, j]: the probability of regime j
    mean: Array
    variance: Array
    log_evidence: Array


def switching_filter(
    initial: Array,
    kernel: Array,
    systems: Sequence[LinearSystem],
    observations: Any,
    actions: Any = None,
) -> SwitchingFilter:
    """The regime at time t chooses the system that moves to t and is observed at t."""
    ys, moves = timeline(observations, actions)
    if len(systems) ** len(ys) > MOST_PATHS:
        raise ValueError(
            f"{len(systems)}^{len(ys)} regime paths are too many: the limit is {MOST_PATHS:,}."
        )
    m, L, log_w = systems[0].m0[None], systems[0].root_P0[None], np.zeros(1)
    chances, table = initial[None], []
    for t, y in enumerate(ys):
        branches = []
        for j, s in enumerate(systems):
            mj, Lj, log_density = m, L, np.zeros(1)
            if t > 0:
                mj, Lj = predict(m, L, s.A, s.root_Q)
                mj = mj + s.push(*moves[t - 1])
            if y is not None:
                mj, Lj, log_density = update(mj, Lj, y, s.H, s.root_R)
            with np.errstate(divide="ignore"):
                branches.append((mj, Lj, log_w + np.log(chances[:, j]) + log_density))
        chances = kernel.repeat(len(m), axis=0)
        m, L, log_w = map(np.concatenate, zip(*branches, strict=True))
        if not np.isfinite(log_w.max()):
            raise ValueError(f"At step {t} the likelihood of {y} has overflowed.")
        w = np.exp(log_w - logsumexp(log_w))
        variance = w @ ((L * L).sum(axis=2) + (m - w @ m) ** 2)
        table.append((w.reshape(len(systems), -1).sum(axis=1), w @ m, variance, logsumexp(log_w)))
    return SwitchingFilter(*(np.array(column) for column in zip(*table, strict=True)))
