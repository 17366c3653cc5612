"""Concentration records and the one-compartment model."""

from dataclasses import replace
from io import StringIO
from itertools import pairwise

import numpy as np
import pytest
from helpers import assert_mean, assert_unbiased
from scipy import integrate, stats

import pfcore as pf
from pfcore import data, models
from pfcore.data import Dose, Reading, Record

MODEL = models.OneCompartment()
RECORD = Record(
    (0, 1, 4, 12, 54),
    ((Reading(0, True),), (Reading(6.1),), (Reading(6.9), Reading(6.4)), (), (Reading(0.5, True),)),
    (Dose(0, 4), Dose(12, 3, "bolus")),
)


@pytest.mark.parametrize("record", [*map(data.theophylline, range(1, 13)), RECORD])
def test_particles_agree_with_the_grid(record, rng):
    ys, actions = MODEL.schedule(record)
    grid = MODEL.exact(ys, actions)
    fk = pf.bootstrap(MODEL, ys, actions)
    assert_unbiased(pf.run(fk, 500, rng=rng, replicates=300), grid.log_evidence, grid.mean)


@pytest.mark.parametrize("absorption", [1.6, 0.086, 0.02])  # faster than, equal to and slower than
def test_doses_follow_the_differential_equation(absorption):
    model = models.OneCompartment(absorption=absorption, elimination=0.086, volume=0.5)

    def solve(state, hours):
        def rates(t, s):
            return [-absorption * s[0], absorption * s[0] - 0.086 * s[1]]

        return integrate.solve_ivp(rates, (0, hours), state, rtol=1e-10, atol=1e-12).y[:, -1]

    level = 0.0
    for move in model.schedule(RECORD)[1]:
        level = level * np.exp(-0.086 * move.hours) + move.added
    assert np.isclose(level, solve(np.add(solve([8, 0], 12), [0, 6]), 42)[1])


@pytest.mark.parametrize("cuts", [[], [0.25, 0.5, 1, 2, 8]])
def test_the_moments_solve_their_equations_however_time_is_cut(cuts, rng):
    """The model leaves out the drift of the noise itself, which is under 5% of the variance."""
    ka, ke, level = MODEL.absorption, MODEL.elimination, 4 / MODEL.volume

    def rates(t, s):
        inflow = level * ka * np.exp(-ka * t)
        noise = 0.08**2 * (s[0] ** 2 + s[1]) + 0.3**2 * level * inflow
        return [inflow - ke * s[0], noise - 2 * ke * s[1]]

    mean, variance = integrate.solve_ivp(rates, (0, 10), [3, 0], rtol=1e-9).y[:, -1]
    c = np.full(400_000, 3.0)
    for start, end in pairwise([0, *cuts, 10]):
        c = MODEL.transition(c, rng, MODEL.interval(RECORD, start, end))
    assert_mean(c, mean)
    assert np.isclose(c.var(), variance, rtol=0.06)


def test_the_assay():
    c = np.array([0.1, 5.0])
    law = stats.norm(c, np.sqrt(0.04 + 0.01 * c**2))
    both = MODEL.log_likelihood((Reading(0, True), Reading(0.3)), c)
    assert np.allclose(both, law.logcdf(0) + law.logpdf(0.3))


def test_the_theophylline_data():
    records = [data.theophylline(subject) for subject in range(1, 13)]
    assert [len(r.times) for r in records] == [11] * 12 and records[0].doses == (Dose(0, 4.02),)
    assert sum(r.readings[0][0].censored for r in records) == 9


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0,,320\n2,8,", "mg/kg"),
        ("0,,0.05\n2,0.02,", "additive="),
        ("0,15,4\n2,21,", "set baseline="),
    ],
)
def test_a_record_that_does_not_suit_the_model_is_queried(rows, message):
    with pytest.raises(ValueError, match=message):
        MODEL.schedule(data.read_record(StringIO(f"time,conc,dose\n{rows}")))


def test_a_schedule_from_another_model_is_worked_out_afresh(rng):
    other, record = models.OneCompartment(volume=0.9), data.theophylline(1)
    own, borrowed = other.schedule(record), MODEL.schedule(record)
    assert (other.exact(*borrowed).log_evidence == other.exact(*own).log_evidence).all()
    a, b = (pf.run(pf.bootstrap(other, *each), 50, rng=0).estimate for each in (own, borrowed))
    assert (a == b).all()


@pytest.mark.parametrize("absorption", [1.6, 0.9, 0.2])
def test_a_month_washes_a_patient_out(absorption, rng):
    model = models.OneCompartment(elimination=np.log(2), absorption=absorption)
    record = data.read_record("time,conc,dose\n0,,4\n1,3,\n20,<0.2,\n720,,4\n721,3,\n1500,<0.2,")
    schedule = model.schedule(record)
    grid = model.exact(*schedule)
    assert grid.mean[3] < 1e-4 and np.isclose(grid.mean[4], grid.mean[1], rtol=0.02)
    result = pf.run(pf.bootstrap(model, *schedule), 500, rng=rng, replicates=300)
    assert_unbiased(
        replace(result, estimate=result.estimate * (grid.mean > 1e-4)),
        grid.log_evidence,
        grid.mean * (grid.mean > 1e-4),
    )


def test_a_thousand_doses_reach_the_steady_state():
    times = tuple(12.0 * np.arange(1001))
    record = Record(times, ((),) * 1001, tuple(Dose(time, 4) for time in times[::-1]))
    ka, ke, level = MODEL.absorption, MODEL.elimination, 0.0
    for move in MODEL.schedule(record)[1]:
        level = level * np.exp(-ke * move.hours) + move.added
    trough = 4 / MODEL.volume * ka / (ka - ke) * (1 / np.expm1(12 * ke) - 1 / np.expm1(12 * ka))
    assert np.isclose(level, trough, rtol=1e-12)


@pytest.mark.parametrize("subject", range(1, 13))
def test_no_real_subject_is_queried(subject):
    assert MODEL.review(data.theophylline(subject)).startswith("No sample")
