"""The exact smoother of a linear-Gaussian model: the filter, conditioned on all the later data.

Going backwards, those data are kept as one equivalent reading z = G X + standard normal noise.
Unlike Rauch, Tung and Striebel's pass this inverts no predictive covariance, which may be singular.
"""

from typing import Any

import numpy as np

from pfcore._support.inputs import timeline
from pfcore.exact.gaussian import condition, triangle, whiten
from pfcore.exact.kalman import KalmanFilter, LinearSystem, forwards, gathered, working_sensors


def kalman_smoother(system: LinearSystem, observations: Any, actions: Any = None) -> KalmanFilter:
    """As kalman_filter, with each time's mean and covariance conditioned on all the data."""
    ys, moves = timeline(observations, actions)
    table, d = list(forwards(system, ys, moves)), len(system.m0)
    later, unit = np.zeros((d + 1, d)), np.eye(d)  # a column [G, z] for each number that is read
    for t in range(len(ys) - 1, 0, -1):
        seen = later
        if ys[t] is not None:
            y, H, noise = working_sensors(ys[t], np.zeros(1), system.H, system.root_R)
            seen = np.hstack([later, whiten(triangle([[noise]]), np.vstack([H.T, y]))])
        fewer = triangle([[seen]])[:, :d]  # d numbers say as much about X as any more could

        # One step back, the transition's noise joins that of the reading.
        G, z = fewer[:d].T, fewer[d]
        pushed = G @ (np.zeros(d) + system.push(*moves[t - 1]))
        noise = triangle([[unit, G @ system.root_Q]])
        later = whiten(noise, np.vstack([(G @ system.A).T, z - pushed]))
        if not abs(later).max() < 1e290:
            raise ValueError(f"At step {t - 1} the smoother's precision has overflowed.")

        *predicted, m, L, log_evidence = table[t - 1]
        G, z = later[:d].T, later[d]
        table[t - 1] = (*predicted, *condition(m, L, z - G @ m, G, unit)[:2], log_evidence)
    return gathered(system, table)
