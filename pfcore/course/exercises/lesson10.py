"""Checks for lesson 10."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.stats import norm

from pfcore.course.exercises.marking import Wrong, compare, exercise, numbers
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
    patients = [  # each one's model, prior and samples
        (OneCompartment(), 0.3, ["", 7.2, 3.6, "", 2.1, 1.4]),
        (OneCompartment(elimination=0.06), 0.8, ["", 7.2, 4.6, "", 3.1, 1.6]),
    ]
    answers, log_z = [], []
    for model, prior, conc in patients:
        samples = {"time": [0, 2, 11, 12, 24, 26], "conc": conc}
        records = [read_record(samples | {"dose": [4, 0, 0, d, 0, 0]}) for d in (2, 0)]
        answers.append(numbers(answer(model, *records, prior, 40_000, rng), (), "one probability"))
        log_z.append([model.exact(*model.schedule(r)).log_evidence for r in records])
    p = np.array([prior for _, prior, _ in patients])

    def bayes(
        evidence: Callable = lambda run: np.exp(run[-1]), prior_odds: Any = p / (1 - p)
    ) -> Any:
        odds = prior_odds * np.array(
            [evidence(taken) / evidence(missed) for taken, missed in log_z]
        )
        return odds / (1 + odds)

    right = bayes()
    mistakes = {
        "The prior was not used.": bayes(prior_odds=1),
        "A missed dose has the prior probability 1 - prior.": bayes(prior_odds=p),
        "The prior belongs to the record with the dose.": bayes(prior_odds=(1 - p) / p),
        "That is the chance that the dose was missed.": 1 - right,
        "The two records have changed places.": bayes(lambda run: np.exp(-run[-1])),
        "Multiply by the evidence, not by its logarithm.": bayes(lambda run: run[-1]),
        "log_evidence is a running total: take its last entry.": bayes(
            lambda run: np.exp(run.sum())
        ),
    }
    got = np.array(answers)
    if got.max() > 1:
        raise Wrong(f"A probability cannot be {got.max():.3g}. Did you return the odds?")
    case = "For two patients with a doubtful dose at 12 h, and priors of 0.3 and 0.8,"
    compare(got, right, case, mistakes, within=0.03)  # about six standard errors
    return f"For one patient the samples move the chance from {p[0]} to {got[0]:.2f}."
