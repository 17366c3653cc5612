"""The particle filter against exact answers."""

import os
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import SCHEMES, assert_mean, assert_unbiased, fixed, walk
from scipy import stats

import pfcore as pf
from pfcore import data, models

FLOW = data.nile()[1]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("ess_below", [None, 0.5])
def test_nile(scheme, ess_below, rng):
    fk = pf.bootstrap(models.nile_level(), FLOW)
    result = pf.run(
        fk, 1000, rng=rng, replicates=150, resampling=scheme, ess_below=ess_below,
        phi=lambda x: np.column_stack([x, (x - 798.3703) ** 2]),
    )  # fmt: skip
    ratio = np.exp(result.log_evidence[:, -1] + 638.952500)
    assert_mean(ratio, 1)
    assert_mean(ratio[:, None] * (result.estimate[:, -1] - [798.3703, 4032.158]), 0)
    assert ratio.std() < 1  # or the tolerances above would be too wide to mean anything


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("ess_below", [None, 0.7, 0])
def test_unbiased_with_three_particles_and_zero_events(scheme, ess_below, rng):
    model, readings = models.three_concentrations()
    result = pf.run(
        pf.bootstrap(model, readings), 3, rng=rng, replicates=60_000,
        resampling=scheme, ess_below=ess_below, on_zero="convention",
    )  # fmt: skip
    exact = model.exact(readings)
    assert_unbiased(result, np.log(exact.evidence.astype(float)), exact.expect(model.states))


def test_vector_state_with_actions_and_a_failed_sensor(rng):
    model = models.LinearGaussian(
        initial_mean=[0, 1],
        initial_covariance=[[1, 0.3], [0.3, 0.5]],
        transition_matrix=[[1, 1], [0, 0.9]],
        transition_covariance=[[0, 0], [0, 0.2]],
        observation_matrix=[[1, 0], [1, 1]],
        observation_covariance=[[1, 0.4], [0.4, 2]],
        action_matrix=[[0], [1]],
    )
    ys, actions = [[0.2, 1.0], [np.nan, 2.5], None, [3.0, 4.0]], [0.5, -1, 0.25]
    exact = model.exact(ys, actions)
    result = pf.run(pf.bootstrap(model, ys, actions), 100, rng=rng, replicates=3000)
    assert_unbiased(result, exact.log_evidence, exact.mean)


def test_nonlinear_model_against_its_grid(rng):
    model, ys, pushes = models.cart(), [2.2, 2.7, None, 3.1], [0, 0.5, 0.5]
    exact = model.exact(ys, pushes)
    result = pf.run(pf.bootstrap(model, ys, pushes), 100, rng=rng, replicates=3000)
    assert_unbiased(result, exact.log_evidence, exact.mean)


def test_binary_chain(rng):
    model = models.FiniteModel(
        states=[False, True],
        initial=[0.5, 0.5],
        transition=[[0.9, 0.1], [0.1, 0.9]],
        sensor={0: [0.8, 0.2], 1: [0.2, 0.8]},
    )
    exact = model.exact([1, 1])
    assert np.allclose(exact.expect([0, 1]).astype(float), [0.8, 0.919255])
    assert float(exact.evidence[1]) == 0.322
    result = pf.run(pf.bootstrap(model, [1, 1]), 50, rng=rng, replicates=4000)
    assert_unbiased(result, np.log([0.5, 0.322]), [0.8, 0.296 / 0.322])


def test_finite_actions_and_unsorted_states(rng):
    model = models.FiniteModel(
        states=[5, -1],
        initial=[1, 0],
        transition={"stay": np.eye(2), "flip": [[0.25, 0.75], [1, 0]]},
        sensor={"beep": [0.5, 1], "silence": [0.5, 0]},
    )
    ys, actions = [None, None, "beep"], ["stay", "flip"]
    assert np.allclose(model.exact(ys, actions).expect(model.states).astype(float), [5, 5, -1 / 7])
    result = pf.run(pf.bootstrap(model, ys, actions), 10, rng=rng, replicates=4000)
    assert_unbiased(result, np.log([1, 1, 7 / 8]), [5, 5, -1 / 7])


def test_a_potential_sees_each_particles_own_parent(rng):
    """Propose steps of s.d. 2, and weight them back to steps of s.d. 1."""
    fk = pf.FeynmanKac(
        initial=lambda n, rng: rng.normal(size=n),
        kernels=[lambda x, rng: rng.normal(x, 2)] * 2,
        log_potentials=[None]
        + [lambda old, x: stats.norm.logpdf(x, old, 1) - stats.norm.logpdf(x, old, 2)] * 2,
    )
    result = pf.run(fk, 50, rng=rng, replicates=4000, phi=np.square)
    assert_unbiased(result, [0, 0, 0], [1, 2, 3])


def test_action_t_minus_one_drives_the_move_to_t():
    model = walk(initial=lambda n, rng: np.zeros(n), transition=lambda x, rng, a: x + a)
    result = pf.run(pf.bootstrap(model, [None] * 4, [1, 10, 100]), 4)
    assert list(result.estimate) == [0, 1, 11, 111]


def test_the_ess_rule_is_applied_to_each_replicate(rng):
    fk = pf.bootstrap(walk(), [1.5, 3.0, 4.0])
    for step in pf.steps(fk, 20, rng=rng, replicates=300, ess_below=0.5):
        low = step.weighted.ess < 10
        assert step.t > 0 or 0 < low.mean() < 1  # at the first step it is about half of them
        assert (step.did_resample == low).all()
        assert (step.resampled.weights[low] == 1 / 20).all()
        assert np.allclose(np.exp(step.resampled.log_weights), step.resampled.weights)
        assert (step.resampled.weights[~low] == step.weighted.weights[~low]).all()
        copies = np.take_along_axis(step.propagated.particles, step.ancestors, axis=1)
        assert (step.resampled.particles == copies).all()
        assert (step.ancestors[~low] == np.arange(20)).all()


@pytest.mark.parametrize("replicates", [None, 1, 5, 900])
def test_run_and_steps_are_the_same_run(replicates):
    fk = pf.bootstrap(walk(), [1.0, None, 2.0])
    result = pf.run(fk, 100, rng=3, replicates=replicates)
    history = list(pf.steps(fk, 100, rng=3, replicates=replicates))
    assert result.estimate.shape == ((replicates, 3) if replicates else (3,))
    assert np.allclose(result.estimate.T, [step.weighted.mean() for step in history], rtol=1e-13)
    assert ([step.log_evidence for step in history] == result.log_evidence.T).all()
    assert len(np.unique(result.estimate[..., 0])) == (replicates or 1)  # no stream is reused


def test_a_seed_fixes_the_result_whatever_the_cores_or_global_state(monkeypatch):
    fk, results = pf.bootstrap(walk(), [1.0, 2.0]), []
    for cores, rng in [(1, 7), (8, 7), (2, np.random.default_rng(7))]:
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        np.random.random()  # noqa: NPY002
        before = np.random.get_state()[1:3]  # noqa: NPY002
        results.append(pf.run(fk, 500, rng=rng, replicates=400).estimate)
        np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002
    assert (results[0] == results[1]).all() and (results[0] == results[2]).all()
    assert (pf.run(fk, 500, rng=rng, replicates=400).estimate != results[2]).all()


def test_particle_storage_grows_with_neither_steps_nor_replicates(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)

    def peak(n_steps, replicates):
        tracemalloc.start()
        pf.run(pf.bootstrap(walk(), [0.0] * n_steps), 8192, rng=0, replicates=replicates)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert max(peak(50, 16), peak(5, 160)) < 1.3 * peak(5, 16)  # 16 fill two blocks


def test_an_interrupt_stops_every_block():
    calls = []

    def transition(x, rng):
        calls.append(None)
        if len(calls) == 20:
            raise KeyboardInterrupt
        return x

    with pytest.raises(KeyboardInterrupt):
        pf.run(pf.bootstrap(walk(transition=transition), [0.0] * 2000), 1000, replicates=300)
    assert len(calls) < 1000  # one block alone would make 2,000


def test_online_is_the_same_run_and_survives_a_failed_update():
    model = walk(transition=lambda x, rng, a: rng.normal(x + a))
    ys, actions = [0.5, None, 3.0], [1.0, 2.0]
    online = pf.OnlineFilter(model, 50, rng=4, ess_below=0.8)
    with pytest.raises(ValueError, match="time 0"):
        online.update(ys[0], action=1.0)
    online.update(ys[0])
    with pytest.raises(pf.ZeroWeightError, match="step 1"):
        online.update(np.inf, action=0.0)
    for y, action in zip(ys[1:], actions, strict=True):
        step = online.update(y, action)
    batch = pf.run(pf.bootstrap(model, ys, actions), 50, rng=4, ess_below=0.8)
    assert (online.belief.mean(), step.log_evidence) == (batch.estimate[-1], batch.log_evidence[-1])


def test_simulation_has_the_models_law(rng):
    model = models.LinearGaussian(
        initial_mean=0,
        initial_covariance=1,
        transition_matrix=0.5,
        transition_covariance=4,
        observation_covariance=9,
        action_matrix=1,
    )
    pushes = rng.normal(size=4999) * 10
    x, y = pf.simulate(model, 5000, rng=rng, actions=pushes)
    assert_mean((x[1:] - 0.5 * x[:-1] - pushes) ** 2, 4)
    assert_mean((y - x) ** 2, 9)
    x, y = pf.simulate(models.three_concentrations()[0], 3000, rng=rng)
    assert_mean(y[x == 2] == "mid", 3 / 4)
    assert set(x[y == "BLQ"]) == {1}


@pytest.mark.parametrize("replicates", [None, 3])
def test_cloud_summaries(replicates):
    fk = fixed([4.0, 1.0, 2.0, np.inf], [np.log(0.2), np.log(0.3), np.log(0.5), -np.inf])
    cloud = next(pf.steps(fk, 4, replicates=replicates)).weighted
    assert np.allclose(
        [cloud.mean(), cloud.variance()], [[2.1], [1.09]] if replicates else [2.1, 1.09]
    )
    assert np.allclose(cloud.ess, 1 / 0.38)
    assert (cloud.quantile([0, 0.25, 0.5, 0.9, 1]) == [1, 1, 2, 4, 4]).all()
    both = cloud.quantile([0.1, 0.5, 0.9], lambda x: np.column_stack([x, -x]))
    assert (both == [[1, -4], [2, -2], [4, -1]]).all()


@pytest.mark.parametrize("n", [10, 20, 70, 100, 1000])
def test_quantiles_of_equal_weights_are_order_statistics(n):
    cloud = pf.Cloud.equally_weighted(np.arange(1.0, n + 1), (n,))
    assert (cloud.quantile(np.arange(1, 10) / 10) == np.arange(1, 10) * n // 10).all()


def test_importing_pfcore_loads_the_filter_alone():
    code = "import sys, pfcore; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "pfcore.step" in loaded
    assert not loaded & {"scipy", "sympy", "matplotlib", "pandas", "pfcore.exact", "pfcore.course"}


def test_estimates_do_not_depend_on_the_number_of_blas_threads():
    code = """
import pfcore as pf
for n, d in [(1000, (4,)), (4000, ()), (300_000, ()), (100_000, (8,))]:
    start, g = lambda n, rng: rng.normal(size=(n, *d)), lambda old, x: x.reshape(n, -1)[:, 0]
    result = pf.run(pf.FeynmanKac(start, [lambda x, rng: x] * 5, [g] * 6), n, rng=0)
    print(result.estimate.tolist(), result.ess.tolist())
"""
    one, two = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"OPENBLAS_NUM_THREADS": threads}
        )
        for threads in "12"
    )
    assert one == two


def test_the_test_of_unbiasedness_is_not_fooled_by_heavy_tails(rng):
    wild = SimpleNamespace(log_evidence=rng.normal(20, 10, (1000, 1)), estimate=np.zeros((1000, 1)))
    with pytest.raises(AssertionError):
        assert_unbiased(wild, 0, 0)
