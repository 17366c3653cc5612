"""Checks for lesson 08."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pfcore.course.exercises.marking import compare, exercise, numbers


@exercise
def ess_share(answer: Callable, rng: Generator) -> str:
    for nu, g, d in [
        ([0.25, 0.5, 0.25], [0, 0.25, 0.75], 3),
        (rng.dirichlet([3] * 4), 1 + 3 * rng.random(4), 2),
    ]:
        nu, g = np.asarray(nu), np.asarray(g)
        r = nu @ g**2 / (nu @ g) ** 2
        mistakes = {
            "That is the number of particles per effective one. The share is its reciprocal.": r**d,
            "That is one coordinate. With d of them the ratios multiply.": 1 / r,
            "Average under nu, not uniformly over the states.": (g.mean() ** 2 / (g**2).mean())
            ** d,
            "Square the mean of g, so that rescaling g changes nothing.": (nu @ g / (nu @ g**2))
            ** d,
        }
        got = numbers(answer(nu, g, d), (), "one number")
        compare(got, r**-d, f"For nu = {nu.round(3)}, g = {g.round(3)} and d = {d}", mistakes)
    return "Unless g is constant, κ is above 1 and the share falls exponentially."
