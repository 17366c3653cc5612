"""Checks for lesson 01."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pfcore import models
from pfcore.course.exercises.marking import compare, exercise, numbers


@exercise
def forecast(answer: Callable, rng: Generator) -> str:
    model, _ = models.three_concentrations()
    M, g = model.kernel().astype(float), model.potential("BLQ").astype(float)
    for eta, ahead in [(np.array([0, 0.4, 0.6]), 2), (rng.dirichlet([1, 1, 1]), 1), (M[2], 5)]:
        power = np.linalg.matrix_power(M, ahead)
        mistakes = {
            "The belief was never moved.": eta @ g,
            "The belief moved one step too few.": eta @ np.linalg.matrix_power(M, ahead - 1) @ g,
            "The belief moved one step too many.": eta @ power @ M @ g,
            "Rows of M are where the chain comes from, so write eta @ M, not M @ eta.": power
            @ eta
            @ g,
            "M ** j raises each entry to a power; it is not the matrix power.": eta @ M**ahead @ g,
        }
        got = numbers(answer(eta, M, g, ahead), (), "one probability")
        case = f"For a BLQ reading {ahead} step(s) after the belief {eta.round(3)}"
        compare(got, eta @ power @ g, case, mistakes)
    return "A forecast is the normaliser of a reading that has not arrived yet."


@exercise
def kalman_step(answer: Callable, rng: Generator) -> str:
    for m, p, y, q, r in [[10.0, 3.0, 16.0, 2.0, 4.0], rng.uniform(2, 30, 5).round().tolist()]:

        def step(predicted: float, gain: float, m: float = m, y: float = y) -> tuple[float, float]:
            return m + gain * (y - m), (1 - gain) * predicted

        right = step(p + q, (p + q) / (p + q + r))
        mistakes = {
            "Predict first: the variance grows to p + q before the update.": step(p, p / (p + r)),
            "Add q before the update, not after it.": np.add(step(p, p / (p + r)), [0, q]),
            "The gain is upside down: a noisy sensor must get little say.": step(
                p + q, r / (p + q + r)
            ),
            "The mean is right, but the observation must shrink the variance.": (right[0], p + q),
            "The mean is right; shrink the predicted variance p + q, not p.": (
                right[0],
                right[1] * p / (p + q),
            ),
            "Return the mean first, then the variance.": right[::-1],
            "Return the variance, not the standard deviation.": (right[0], right[1] ** 0.5),
            "q and r are variances already: do not square them.": step(
                p + q * q, (p + q * q) / (p + q * q + r * r)
            ),
        }
        got = numbers(answer(m, p, y, q, r), (2,), "the new mean and variance")
        compare(got, right, f"For m={m:g}, p={p:g}, y={y:g}, q={q:g}, r={r:g}", mistakes)
    return "Notice that the new variance never looked at y."
