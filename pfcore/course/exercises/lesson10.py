"""Checks for lesson 10."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.stats import norm

from pfcore.course.exercises.marking import compare, exercise, numbers
from pfcore.data import read_record
from pfcore.models import OneCompartment


@exercise
def blq_log_likelihood(answer: Callable, rng: Generator) -> str:
    c, limit = np.sort(rng.uniform(0.05, 2, 4)).round(2), 0.5
    sd = np.hypot(0.2, 0.1 * c)
    mistakes = {
        "That treats the limit as a measurement. BLQ is an event: use the cdf.": norm.logpdf(
            limit, c, sd
        ),
        "That substitutes half the limit. BLQ is an event: use the cdf.": norm.logpdf(
            limit / 2, c, sd
        ),
        "That is the chance of reading above the limit.": norm.logsf(limit, c, sd),
        "The error depends on the true concentration c.": norm.logcdf(
            limit, c, np.hypot(0.2, 0.05)
        ),
        "Pass the standard deviation, not the variance.": norm.logcdf(limit, c, sd**2),
        "Return the logarithm.": norm.cdf(limit, c, sd),
        "The two parts of the error add in squares.": norm.logcdf(limit, c, 0.2 + 0.1 * c),
    }
    got = numbers(answer(limit, c), c.shape, "one number for each particle")
    compare(got, norm.logcdf(limit, c, sd), f"For c = {c} and a limit of {limit}", mistakes, 1e-6)
    return "It is a probability, so it is at most 1, and H3 holds."


@exercise
def chance_in_window(answer: Callable, rng: Generator) -> str:
    c, W = np.array([3.0, 10, 12, 15, 25]), rng.dirichlet([4, 4, 6, 2, 4])
    inside = (c > 10) & (c < 20)
    mistakes = {
        "The weights were not used.": inside.mean(),
        "Ask the question of each particle, not of the mean.": float(10 < W @ c < 20),
        "The limits themselves are outside the window.": W @ (inside | (c == 10)),
        "Both limits matter.": W @ (c > 10),
    }
    got = numbers(answer(c, W, 10, 20), (), "one probability")
    compare(
        got,
        W @ inside,
        f"For particles {c}, weights {W.round(2)} and the window 10 to 20",
        mistakes,
    )
    return "An indicator is bounded, so the theorem covers this estimate."


@exercise
def chance_taken(answer: Callable, rng: Generator) -> str:
    model, prior, n = OneCompartment(), 0.3, 40_000
    samples = {"time": [0, 2, 11, 12, 24, 28], "conc": ["", 7.2, 3.6, "", 2.1, 1.4]}
    taken, missed = (read_record(samples | {"dose": [4, 0, 0, d, 0, 0]}) for d in (2, 0))
    yes, no = (model.exact(*model.schedule(record)).log_evidence for record in (taken, missed))

    def bayes(z_taken: float, z_missed: float, p: float = prior) -> float:
        return p * z_taken / (p * z_taken + (1 - p) * z_missed)

    z = np.exp([yes[-1], no[-1]])
    right = bayes(z[0], z[1])
    mistakes = {
        "The prior was not used.": bayes(z[0], z[1], 0.5),
        "That is the chance that the dose was missed.": 1 - right,
        "The two records have changed places.": bayes(z[1], z[0]),
        "Bayes' rule multiplies by the evidence, not by its logarithm.": bayes(yes[-1], no[-1]),
        "log_evidence is a running total: take its last entry.": bayes(
            np.exp(yes.sum()), np.exp(no.sum())
        ),
    }
    got = numbers(answer(model, taken, missed, prior, n, rng), (), "one probability")
    case = f"For a doubtful dose at 12 h, samples at 2, 11, 24 and 28 h, and a prior of {prior}"
    compare(got, right, case, mistakes, within=0.03)  # about six standard errors
    return f"The samples move the chance from {prior} to {got:.2f}. Two grids give {right:.2f}."
