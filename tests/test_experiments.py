import _thread
import multiprocessing
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import astuple
from functools import partial

import numpy as np
import pytest
from helpers import assert_mean, walk
from scipy import stats

import pfcore as pf
from pfcore import models, variants
from pfcore.exact import particle_law
from pfcore.experiments import Study, average, frequency, sweep

DRUG, READINGS = models.three_concentrations()
FK, FLOW = pf.bootstrap(DRUG, READINGS), DRUG.exact(READINGS)


def test_every_measurement_agrees_with_the_exact_law(rng):
    sizes = [1, 3, 10]
    study = sweep(FK, sizes, 40_000, exact=FLOW.expect(DRUG.states)[2], step=2, rng=rng)
    laws = [particle_law(FLOW, n, DRUG.states, exact=False) for n in sizes]
    rmse = [law.mse[2] ** 0.5 for law in laws]
    for measured, exact in [
        (study.rmse(), rmse),
        (study.bias(), [law.bias[2] for law in laws]),
        (study.spread(), [(law.mse[2] - law.bias[2] ** 2) ** 0.5 for law in laws]),
        (study.error_probability(0.5), [law.error_probability(0.5)[2] for law in laws]),
        (study.zero_frequency()[:2], [law.p_zero_so_far[2] for law in laws[:2]]),
        (study.zero_frequency(so_far=False)[:2], [law.p_zero[2] for law in laws[:2]]),
        (study.slope(), np.polyfit(np.log(sizes), np.log(rmse), 1)[0]),
        (study.slope(smallest=3), np.log(rmse[2] / rmse[1]) / np.log(10 / 3)),
    ]:
        assert np.all(abs(measured.value - exact) <= 5 * measured.error + 1e-12)
        assert np.all(measured.error < 0.01)


def test_intervals_cover_95_percent_of_the_time(rng):
    """Each of 2,000 coordinates is an independent study whose RMSE is exactly N^(−1/2)."""
    sizes = np.array([4, 16, 64])
    estimates = rng.normal(size=(3, 500, 2000)) / np.sqrt(sizes)[:, None, None]
    study = Study(sizes, 0, np.zeros(2000), estimates, np.zeros((3, 500)), np.zeros((3, 500), bool))
    for measured, truth in [(study.slope(), -0.5), (study.rmse()[0], 0.5), (study.bias()[0], 0)]:
        assert_mean((measured.low < truth) & (truth < measured.high), 0.95)


@pytest.mark.parametrize("k", [0, 3, 20])
def test_frequencies_have_exact_intervals(k):
    found = frequency(np.arange(20) < k)
    assert np.allclose([found.low, found.high], stats.binomtest(k, 20).proportion_ci())


@pytest.fixture(scope="module", params=["a thread", "processes", "Dask"])
def executor(request):
    from distributed import Client, LocalCluster

    if request.param == "Dask":
        local = {"host": "127.0.0.1", "dashboard_address": None}
        with (
            LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
            Client(cluster) as c,
        ):
            yield c.get_executor()
    else:
        spawning = partial(ProcessPoolExecutor, 2, multiprocessing.get_context("spawn"))
        with ThreadPoolExecutor(1) if request.param == "a thread" else spawning() as pool:
            yield pool


def test_any_executor_gives_the_same_study(executor):
    river, ys = models.nile_level(), [1100.0, None, 900.0]
    regimes = models.Switching(initial=[1, 0], transition=[[0.5, 0.5]] * 2, regimes=[river] * 2)
    adapted = {
        "lookahead": variants.predictive_likelihood(river),
        "proposal": variants.optimal_proposal(river),
    }
    for fk in [
        FK,
        pf.bootstrap(models.cart(), [2.2, 2.7]),
        variants.regularised(variants.auxiliary(river, ys, **adapted)),
        variants.rao_blackwellised(regimes, ys),
        pf.bootstrap(pf.Model(river.initial, lambda x, rng: rng.normal(x), lambda y, x: -x), ys),
    ]:
        here, there = (
            sweep(fk, [3, 900], 80, phi=lambda x: x**2, rng=5, executor=e) for e in (None, executor)
        )
        assert (here.estimates == there.estimates).all()
        assert (here.log_evidence == there.log_evidence).all()
    assert len(np.unique(here.estimates)) == 160


@pytest.mark.parametrize("law", [stats.norm(), stats.norm])
def test_no_executor_repeats_a_replicate(executor, law):
    fk = pf.FeynmanKac(lambda n, rng: law.rvs(size=n), [], [None])
    if isinstance(executor, ThreadPoolExecutor):
        assert len(np.unique(sweep(fk, [40_000], 10, executor=executor).estimates)) == 10
    else:
        with pytest.raises(ValueError, match="random_state=rng"):
            sweep(fk, [40_000], 10, executor=executor)


@pytest.mark.parametrize("unit", [1e-214, 1e214])
def test_an_average_has_the_same_relative_interval_at_any_scale(unit, rng):
    z = rng.lognormal(size=50)
    assert np.allclose(astuple(average(z * unit).scaled(1 / unit)), astuple(average(z)))


def test_memory_is_the_raw_values_plus_one_block():
    def peak(n_steps, replicates):
        with ThreadPoolExecutor(1) as pool:
            tracemalloc.start()
            sweep(pf.bootstrap(walk(), [0.0] * n_steps), [1024], replicates, rng=0, executor=pool)
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    assert max(peak(40, 64), peak(4, 1280)) < 1.3 * peak(4, 64)


def test_an_interrupt_abandons_the_work():
    calls = []

    def transition(x, rng):
        calls.append(None)
        if len(calls) == 10:
            _thread.interrupt_main()
        time.sleep(0.01)
        return x

    with pytest.raises(KeyboardInterrupt):
        sweep(pf.bootstrap(walk(transition=transition), [0.0] * 5000), [20_000], 50)
    assert len(calls) < 2500  # each of the 50 jobs has 5,000 steps


def test_a_slow_sweep_shows_progress_unless_told_not_to(capsys):
    def slow(y, x):
        time.sleep(1.1)
        return 0 * x

    for progress in (True, False):
        sweep(
            pf.bootstrap(walk(log_likelihood=slow, rowwise=True), [0.0]), [2], 10, progress=progress
        )
        assert ("sweep 100%" in capsys.readouterr().err) == progress


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": []}, "distinct sizes"),
        ({"sizes": [5, 5]}, "distinct sizes"),
        ({"sizes": [2.5]}, "Each size"),
        ({"replicates": 2}, "ten or more"),
        ({"step": 6}, "from 0 to 5"),
        ({"exact": FLOW.expect(DRUG.states)}, "step 5 alone"),
        ({"resampling": "best"}, "resampling"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        sweep(FK, **{"sizes": [2, 4], **options})


def test_an_error_that_was_hardly_ever_seen_gets_no_false_precision():
    study = sweep(FK, [10, 30], 200, step=4, exact=1, rng=0)  # the only errors are rare zero events
    assert (study.rmse().high == np.inf).all() and "slope" not in repr(study)
    with pytest.raises(ValueError, match="too few runs"):
        study.slope()
    with pytest.raises(ValueError, match="Every run had a zero"):
        sweep(pf.bootstrap(DRUG, ["BLQ"]), [2, 4]).slope()


def test_without_an_exact_answer_only_the_spread_is_offered():
    study = sweep(FK, [10, 100], rng=0)
    assert "slope of log spread" in repr(study)
    with pytest.raises(ValueError, match="exact"):
        study.rmse()
