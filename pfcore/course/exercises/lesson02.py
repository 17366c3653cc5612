"""Checks for lesson 02."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import pfcore as pf
from pfcore import data, models
from pfcore.course.exercises.marking import Wrong, compare, exercise, numbers

UNDERFLOW = "Every exponential underflowed to 0. Subtract the largest log-weight before np.exp."


@exercise
def normalise(answer: Callable, rng: Generator) -> str:
    w = np.array([1.0, 2.0, 5.0])
    right, log_w = w / w.sum(), np.log(w)
    mistakes = {
        "Divide by the sum at the end.": w / w.max(),
        "These are logarithms: exponentiate before dividing by the sum.": log_w / log_w.sum(),
        "These are still logarithms: return the weights themselves.": np.log(right),
        "Divide by the sum, not by the mean.": w / w.mean(),
    }
    what = "one weight for each particle"
    compare(numbers(answer(log_w), (3,), what), right, "For log(1, 2, 5)", mistakes)
    for shift, why in [
        (-10_000, UNDERFLOW),
        (10_000, UNDERFLOW.replace("underflowed to 0", "overflowed")),
    ]:
        got = numbers(answer(log_w + shift), (3,), what)
        epsilon = {"An epsilon hides the underflow and loses the weights.": np.full(3, 1 / 3)}
        compare(got, right, f"For log(1, 2, 5) {shift:+}", {why: np.nan, **epsilon})
    got = numbers(answer(np.array([-np.inf, 0, -2000])), (3,), what)
    shifted = {"Subtract the largest log-weight, not the smallest or the mean.": np.nan}
    compare(got, [0, 1, 0], "For (−inf, 0, −2000)", shifted)
    if got[0] != 0:
        raise Wrong("An impossible particle must get a weight of exactly 0. Add no epsilon.")
    return "The shift cancels in the ratio, so it costs nothing in accuracy."


@exercise
def my_filter(answer: Callable, rng: Generator) -> str:
    def estimates(model: pf.Model, ys: list, n: int, advice: str = "") -> np.ndarray:
        returned = answer(model, ys, n, rng, if_it_raises=advice)
        return numbers(returned, (len(ys),), "one estimate for each observation")

    def sensor(y: float, x: np.ndarray) -> np.ndarray:
        if np.ndim(y):
            raise TypeError("the observation comes first in log_likelihood(y, x)")
        return -0.5 * (y - x) ** 2 * (y != 0)  # a reading of 0 says nothing

    def shift(x: np.ndarray, rng: Generator) -> np.ndarray:
        return x + 10

    # With fixed particles and one observation, nothing random stands before the estimate.
    x = np.linspace(-1, 3, 7)
    g = np.exp(sensor(2, x))
    right, moved = g @ x / g.sum(), np.exp(sensor(2, x + 10))
    mistakes = {
        "The weights were not used.": x.mean(),
        "observations[0] belongs to the initial state: do not move before weighting.": moved
        @ (x + 10)
        / moved.sum(),
        "log_likelihood returns logarithms: exponentiate them.": np.log(g) @ x / np.log(g).sum(),
        "The weights must sum to 1.": g @ x,
    }
    fixed = pf.Model(lambda n, rng: np.linspace(-1, 3, n), shift, sensor)
    got = estimates(fixed, [2.0], 7)[0]
    if np.isclose(got * 21 / 2 % 1, [0, 0.5, 1]).any():  # a plain average of the fixed particles
        mistakes["Take the weighted mean before resampling, not the plain mean after it."] = got
    elif not np.isclose(got, right) and 0 < got < 3:
        mistakes[
            "Take the weighted mean before resampling: the weights belong to the old particles."
        ] = got
    compare(got, right, "For 7 evenly spaced particles and one observation", mistakes)
    faint = pf.Model(fixed.initial, shift, lambda y, x: sensor(y, x) - 2000)
    case = "With 2000 taken from every log-likelihood"
    compare(estimates(faint, [2.0], 7, f"{case}: {UNDERFLOW}")[0], right, case, {UNDERFLOW: np.nan})

    # Normal(0, 1), then a reading of 2, gives Normal(1, ½). The standard error is about 0.01.
    mistakes = {
        "The first reading was forgotten: resample, so that it lives on in the particles.": 10,
        "The first reading counted twice: after resampling the weights are equal again.": 34 / 3,
        "The particles never moved: call model.transition and keep what it returns.": 1,
    }
    simple = pf.Model(lambda n, rng: rng.normal(size=n), shift, sensor)
    case = "After a reading, a move of +10 and a reading that says nothing"
    compare(estimates(simple, [2.0, 0.0], 20_000)[1], 11, case, mistakes, within=0.1)

    if (estimates(simple, [2.0], 50) == estimates(simple, [2.0], 50)).all():
        raise Wrong("Two calls gave the same random numbers. Draw from the rng that you are given.")

    model, flow = models.nile_level(), data.nile()[1]
    gap = np.sqrt(np.mean((estimates(model, list(flow), 1000) - model.exact(flow).mean) ** 2))
    if not gap < 15:
        raise Wrong(
            f"Short runs are right, but over the Nile's 100 years the gap to Kalman is {gap:.0f}; "
            "with 1,000 particles it should be near 4. Resample at every step."
        )
    return f"On the Nile, 1,000 of your particles stay within {gap:.1f} of Kalman (RMS)."
