"""Checks for lesson 07."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pfcore.course.exercises.marking import Wrong, compare, exercise, numbers


@exercise
def reweight(answer: Callable, rng: Generator) -> str:
    for W, g in [
        (np.array([0.9, 0.1]), np.array([0.6, 0.1])),
        (rng.dirichlet([1] * 4), rng.random(4)),
    ]:
        returned = answer(W, g)
        if not isinstance(returned, tuple | list) or len(returned) != 2:
            raise Wrong("Return two things: the new weights and D.")
        case = f"For W = {W.round(3)} and g = {g.round(3)},"
        mistakes = {
            "The old weights were dropped.": g / g.sum(),
            "Divide by D.": W * g,
            "Divide by D = Σ W g, not by Σ g.": W * g / g.sum(),
        }
        compare(numbers(returned[0], W.shape, "the weights first"), W * g / (W @ g), case, mistakes)
        mistakes = {
            "D is the plain average of g only when the old weights are equal.": g.mean(),
            "The old weights already sum to 1, so add the products; do not average them.": W
            @ g
            / len(W),
        }
        compare(numbers(returned[1], (), "D second"), W @ g, f"{case} as to D,", mistakes)
    return "With this D, the evidence stays unbiased whether or not you resample."


@exercise
def my_residual(answer: Callable, rng: Generator) -> str:
    W = np.array([1.9, 0.9, 0.2, 0, 2.9, 0.1]) / 6  # three copies are certain, and three are not
    draws = np.array([numbers(answer(W, rng), (6,), "N indices") for _ in range(3000)])
    if not np.isin(draws, range(6)).all():
        raise Wrong("Return whole-number indices, from 0 to N − 1.")
    if (draws.sum(axis=1) == 6).all():
        raise Wrong("These are the numbers of copies. Return an index for each copy: np.repeat.")
    counts = (draws[:, :, None] == np.arange(6)).sum(axis=1)
    lucky = counts - np.floor(6 * W)
    if (lucky < 0).any():
        raise Wrong("Particle i must get the whole-number part of N·W[i] for certain.")
    if lucky.max() < 2:
        raise Wrong("The leftover draws are independent, so one particle may win several of them.")
    if (abs(counts.mean(axis=0) - 6 * W) > 0.08).any():  # five standard errors
        raise Wrong(
            "The copies are wrong on average. Draw the rest by the leftover fractions, not by W."
        )
    hint = "With equal weights there are no leftovers to draw."
    even = numbers(answer(np.full(4, 0.25), rng, if_it_raises=hint), (4,), "N indices")
    compare(np.sort(even), range(4), "For four equal weights, in order,", {})
    return "Only the leftovers are left to luck."
