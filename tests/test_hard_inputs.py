"""Awkward inputs: each gives the right value or an error that names the cause."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from helpers import assert_unbiased, fixed, walk
from scipy import stats

import pfcore as pf
from pfcore import models

INF = np.inf
either = pytest.mark.parametrize("replicates", [None, 3])


@either
@pytest.mark.parametrize("ess_below", [None, 0.5, 0])
def test_zero_total_weight(replicates, ess_below):
    fk, options = (
        fixed([3, 5], [-INF, -INF], [0, 0]),
        {"replicates": replicates, "ess_below": ess_below},
    )
    with pytest.raises(pf.ZeroWeightError, match=r"step 0.*on_zero='convention'"):
        pf.run(fk, 2, **options)
    first = next(pf.steps(fk, 2, on_zero="convention", **options))
    assert (first.resampled.particles == 3).all() and (first.resampled.weights == 0.5).all()
    assert np.all(first.weighted.variance() == 0) and np.all(first.weighted.quantile(0.5) == 0)
    result = pf.run(fk, 2, on_zero="convention", **options)
    assert (result.estimate == [0, 3]).all() and (result.ess == [0, 2]).all()
    assert (result.log_evidence == -INF).all() and (result.zero_weight == [True, False]).all()
    assert "zero weight    at step 0" in repr(result)


def test_one_dead_replicate_leaves_the_others_alone():
    fk = fixed([3, 5, 7, 9], [-INF, -INF, np.log(0.25), np.log(0.75)])
    result = pf.run(fk, 2, replicates=2, on_zero="convention")
    assert np.allclose(result.estimate[:, 0], [0, 8.5])
    assert np.allclose(result.log_evidence[:, 0], [-INF, np.log(0.5)])


@either
@pytest.mark.parametrize("ess_below", [None, 0])
def test_a_strict_numpy_does_not_mind_small_weights(replicates, ess_below):
    fk = fixed([0, 1, 2], [0, -720, -5000], [0, 0, 0])
    with np.errstate(all="raise"):  # as when hunting for a NaN in one's own model
        result = pf.run(fk, 3, replicates=replicates, ess_below=ess_below, rng=0)
    assert np.allclose(result.estimate, 0) and np.allclose(result.log_evidence, -np.log(3))


@either
def test_underflow_is_not_a_zero(replicates):
    step = next(pf.steps(fixed([0, 1], [-10000, -10001]), 2, replicates=replicates))
    assert np.allclose(step.weighted.weights, [0.731059, 0.268941])
    assert np.allclose(step.log_evidence, -10000.379885, rtol=0, atol=1e-6)
    revived = pf.run(fixed([0, 1], [0, -5000], [-INF, 0]), 2, ess_below=0, replicates=replicates)
    assert (revived.estimate == [0, 1]).all()


@either
def test_a_dead_particle_affects_nothing(replicates):
    result = pf.run(
        fixed([2, -1], [0, -INF]),
        2,
        phi=lambda x: np.where(x > 0, x, np.nan),
        replicates=replicates,
    )
    assert (result.estimate == 2).all() and (result.ess == 1).all()


@either
def test_weights_are_carried_between_resamplings(replicates):
    g = np.log([0.9, 0.1])
    result = pf.run(fixed([0, 1], g, g), 2, ess_below=0, replicates=replicates)
    assert np.allclose(np.exp(result.log_evidence), [0.5, 0.41])


def test_the_display_says_where_the_ess_collapsed(rng):
    assert "collapsed" not in repr(pf.run(pf.bootstrap(walk(), [0.0] * 4), 200, rng=rng))
    shown = repr(pf.run(pf.bootstrap(walk(), [0.0, 0.0, 900.0]), 200, rng=rng))
    assert "ESS collapsed  below 5 at step 2" in shown


@pytest.mark.parametrize(
    "gap", [None, np.nan, np.float32("nan"), pd.NA, np.ma.masked, [np.nan] * 2]
)
def test_a_missing_observation_is_prediction_only(gap):
    first, second = pf.steps(pf.bootstrap(walk(), [1.0, gap]), 30, rng=0)
    assert second.log_evidence == first.log_evidence and not second.did_resample
    assert (second.resampled.particles == second.propagated.particles).all()


YS = [1.0, np.nan, 3.0]


@pytest.mark.parametrize(
    "stored",
    [
        (1, None, 3),
        np.array(YS),
        np.array(YS)[:, None],
        np.ma.array([1, 99, 3], mask=[0, 1, 0]),
        np.ma.array([[1], [99], [3]], mask=[0, 1, 0]),
        pd.Series(YS, index=[2, 1, 0]),
        pd.Series([1, pd.NA, 3], dtype="Int64"),
        pd.DataFrame({"y": YS}).convert_dtypes(),
        [[1.0], [None], [3.0]],
    ],
    ids=lambda stored: type(stored).__name__,
)
def test_any_container_gives_the_same_result(stored):
    model = models.nile_level()
    for method in (lambda ys: pf.run(pf.bootstrap(model, ys), 20, rng=0), model.exact):
        assert (method(stored).log_evidence == method(YS).log_evidence).all()


@pytest.mark.parametrize(
    "ys",
    [
        [(2, np.nan)],
        [[2, None]],
        np.ma.array([[2, 7]], mask=[[0, 1]]),
        pd.DataFrame({"a": [2], "b": [pd.NA]}),
    ],
)
def test_one_of_two_sensors_fails(ys, rng):
    model = models.LinearGaussian(
        initial_mean=0,
        initial_covariance=1,
        transition_covariance=1,
        observation_matrix=[[1], [1]],
        observation_covariance=np.eye(2),
    )
    exact = model.exact(ys)
    assert np.allclose([exact.mean, exact.variance, exact.log_evidence], [[1], [0.5], [-2.265512]])
    assert_unbiased(pf.run(pf.bootstrap(model, ys), 100, rng=rng, replicates=1000), -2.265512, 1)


@either
def test_a_column_of_log_likelihoods(replicates):
    column = walk(log_likelihood=lambda y, x: -0.5 * (y - x[:, None]) ** 2)
    a, b = (pf.run(pf.bootstrap(m, YS), 9, rng=0, replicates=replicates) for m in (column, walk()))
    assert (a.estimate == b.estimate).all()


def edits_in_place(y, x):
    x -= y
    return -(x**2)


@either
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"log_likelihood": lambda y, x: x * np.nan}, r"\(y=1.0, x\) at step 0 returned nan"),
        ({"log_likelihood": lambda y, x: x + INF}, "returned inf"),
        ({"log_likelihood": lambda y, x: 0.0}, r"returned shape \(\)"),
        ({"log_likelihood": lambda y, x: x[:, None] - x}, "one number per particle"),
        ({"log_likelihood": lambda y, x: abs(y - x) < 1}, "not logarithms"),
        ({"log_likelihood": lambda y, x: None}, "`return` missing"),
        ({"log_likelihood": lambda y, x: np.ma.log(-abs(x))}, "masked"),
        ({"log_likelihood": edits_in_place}, "may not edit"),
        ({"initial": lambda n, rng: rng.normal()}, "initial.*one row for each"),
        ({"initial": lambda n, rng: np.full(n, rng.normal())}, "initial.*same random draw"),
        ({"transition": lambda x, rng: x[:, None] + x}, "transition.* at step 1.*Keep the shape"),
        ({"transition": lambda x, rng: x * np.nan}, "transition.*NaN"),
        ({"transition": lambda x, rng: (x, x)}, "column_stack"),
        ({"transition": lambda x, rng, action: x}, r"Raised by transition\(x, rng\) at step 1"),
    ],
)
def test_a_faulty_callback_is_named(change, message, replicates):
    with pytest.raises((ValueError, TypeError), match=message):
        pf.run(pf.bootstrap(walk(**change), YS), 10, rng=0, replicates=replicates)


def plane(n, rng):
    return rng.normal(size=(n, 2))


@either
@pytest.mark.parametrize(
    "transition",
    [
        lambda x, rng: x + rng.normal(),
        lambda x, rng: x + rng.normal(size=2),
        lambda x, rng: x + np.random.normal(),  # noqa: NPY002
        lambda x, rng: -x if rng.random() < 0.1 else x,
        lambda x, rng: np.column_stack([rng.normal(x[:, 0]), x[:, 1] + rng.normal()]),
    ],
)
def test_a_shared_draw_is_an_error_unless_meant(transition, replicates):
    with pytest.raises(ValueError, match="same random draw"):
        pf.run(
            pf.bootstrap(walk(initial=plane, transition=transition), [None] * 2),
            2,
            replicates=replicates,
        )
    meant = walk(initial=plane, transition=transition, shared_draws=True)
    assert np.isfinite(pf.run(pf.bootstrap(meant, [None] * 2), 2).estimate).all()


def one_speed_for_all(x, rng):
    heading = rng.normal(x[:, 1], 0.1)
    return np.column_stack([x[:, 0] + rng.normal(1, 0.2) * np.cos(heading), heading])


@either
@pytest.mark.parametrize(
    "change",
    [
        {"transition": one_speed_for_all},
        {"transition": lambda x, rng: rng.normal(x) + 0.3 * rng.normal()},
        {"transition": lambda x, rng: rng.normal(x + 5 * (rng.random() < 0.1))},
        {"transition": lambda x, rng: rng.normal(x, rng.choice([1, 3]))},
        {"transition": lambda x, rng: stats.cauchy(x).rvs(x.shape, rng) + stats.norm().rvs(2, rng)},
        {"transition": lambda x, rng: (rng.random(x.shape) < rng.beta(18, 2)) * 1.0},
        {"transition": lambda x, rng: sum(rng.normal(x) + rng.normal() for _ in range(100))},
        {"initial": lambda n, rng: rng.normal(rng.normal(), 1, (n, 2))},
    ],
)
def test_a_shared_draw_under_independent_noise(change, replicates, rng):
    fk = pf.bootstrap(walk(**{"initial": plane} | change), [None] * 2)
    with pytest.raises(ValueError, match="same random draw"):
        pf.run(fk, 10, replicates=replicates, rng=rng)


def test_meant_sharing_and_fixed_layouts_stay_within_a_replicate():
    meant = walk(initial=lambda n, rng: np.full(n, rng.normal()), shared_draws=True)
    x = next(pf.steps(pf.bootstrap(meant, [None]), 5, replicates=3)).weighted.particles
    assert (x == x[:, :1]).all() and len(np.unique(x)) == 3
    laid_out = walk(initial=lambda n, rng: np.linspace(-3, 3, n))
    assert np.allclose(pf.run(pf.bootstrap(laid_out, [0.0]), 100, replicates=3).estimate, 0)


def test_a_density_in_place_of_its_logarithm_is_queried():
    density = walk(log_likelihood=lambda y, x: 0.4 * np.exp(-0.5 * (y - x) ** 2))
    assert "a logarithm?" in repr(pf.run(pf.bootstrap(density, YS), 100, rng=0))
    assert "a logarithm?" not in repr(pf.run(pf.bootstrap(walk(), YS), 100, rng=0))


@pytest.mark.parametrize("n", [4, 100])
@pytest.mark.parametrize(
    "transition",
    [
        lambda x, rng, dose: x + dose * rng.normal(),
        lambda x, rng, dose: x + dose * np.random.normal(),  # noqa: NPY002
        lambda x, rng, dose: np.column_stack([rng.normal(x[:, 0]), x[:, 1] + dose * rng.normal()]),
    ],
)
def test_a_shared_draw_that_starts_late(transition, n):
    model = walk(initial=plane, transition=transition)
    with pytest.raises(ValueError, match=r"action=5\) at step 3 gives every particle"):
        pf.run(pf.bootstrap(model, [None] * 4, [0, 0, 5]), n)


@pytest.mark.parametrize("start", [2, 5, 9])
def test_a_shared_coin_that_matters_only_in_later_states(start):
    model = walk(
        initial=lambda n, rng: np.zeros(n),
        transition=lambda x, rng: x + 1 + (rng.random() < 0.1) * (x >= start),
    )
    with pytest.raises(ValueError, match=f"at step {start + 1} gives every particle"):
        pf.run(pf.bootstrap(model, [None] * (start + 2)), 50, rng=0)


@pytest.mark.parametrize(
    "transition",
    [
        lambda x, rng: 0.5 * x,
        lambda x, rng: np.where(rng.random(len(x)) < 0.002, -x, x),
        lambda x, rng: np.array([v + rng.normal() for v in x]),
        lambda x, rng: x + rng.integers(2, size=len(x), dtype=bool),
        lambda x, rng: np.random.default_rng(rng.integers(2**32)).normal(x),
        lambda x, rng: x + rng.normal(size=40),
        lambda x, rng: x + [child.normal() for child in rng.spawn(len(x))],
    ],
)
def test_honest_transitions_are_not_accused(transition, rng):
    result = pf.run(pf.bootstrap(walk(transition=transition), [0.0] * 6), 40, rng=rng)
    assert np.isfinite(result.estimate).all()


def by_counts(n, rng):
    return np.repeat([0, 1, 2], rng.multinomial(n, [0.4, 0.2, 0.4]))


def chain_by_counts(x, rng):
    for there in [x == state for state in range(3)]:
        x[there] = by_counts(there.sum(), rng)
    return x


def rare_jumps(x, rng):
    jumpers = rng.choice(len(x), rng.binomial(len(x), 1e-4), replace=False)
    x[jumpers] += 1
    return x


@pytest.mark.parametrize("transition", [chain_by_counts, rare_jumps])
def test_drawing_only_the_counts_is_not_sharing(transition, rng):
    fk = pf.bootstrap(walk(initial=by_counts, transition=transition), [None] * 6)
    assert np.isfinite(pf.run(fk, 40, rng=rng).estimate).all()


def test_examining_an_honest_transition_has_a_bounded_cost():
    calls = []

    def seeded(x, rng):
        calls.append(len(x))
        return x + np.random.default_rng(rng.integers(2**63)).random((len(x), 1))

    wide = walk(initial=lambda n, rng: np.zeros((n, 500)), transition=seeded)
    tracemalloc.start()
    pf.run(pf.bootstrap(wide, [None] * 30), 20, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(calls) < 200 + 3 * 30 and peak < 100e6


def test_a_shrinking_rejection_loop_is_not_examined_at_length(rng):
    calls = []

    def stay_positive(x, rng):
        calls.append(len(x))
        new = rng.normal(x)
        while (redo := new < 0).any():
            new[redo] = rng.normal(x[redo])
        return new

    model = walk(initial=lambda n, rng: rng.random(n), transition=stay_positive)
    pf.run(pf.bootstrap(model, [None] * 2), 100, rng=rng)
    assert len(calls) < 100


def test_the_past_cannot_be_rewritten():
    buffer = np.zeros(3)

    def in_place(x, rng):
        x += 1
        return x

    def reused_buffer(x, rng):
        return np.add(x, 1, out=buffer[:])

    for transition in (in_place, reused_buffer):
        model = walk(initial=lambda n, rng: np.zeros(n), transition=transition)
        history = list(pf.steps(pf.bootstrap(model, [None] * 3), 3))
        assert [list(step.resampled.particles) for step in history] == [[0] * 3, [1] * 3, [2] * 3]
    with pytest.raises(ValueError, match="already returned"):
        pf.run(
            pf.bootstrap(walk(transition=lambda x, rng: np.add(x, 1, out=buffer)), [None] * 3), 3
        )


@pytest.mark.parametrize("dtype", [np.int8, bool])
def test_states_keep_their_type(dtype):
    *_, last = pf.steps(fixed(np.array([1, 1], dtype), [0, 0], [0, 0]), 2)
    assert last.resampled.particles.dtype == dtype and last.weighted.mean() == 1


def test_variance_far_from_the_origin():
    assert next(pf.steps(fixed([1e9 - 1, 1e9 + 1], None), 2)).weighted.variance() == 1


def test_particle_counts():
    fk = pf.bootstrap(walk(), YS)
    assert (pf.run(fk, 1).ess == 1).all()
    assert (pf.run(fk, 1e3, rng=0).estimate == pf.run(fk, 1000, rng=0).estimate).all()


@pytest.mark.parametrize("entry", [pf.run, pf.steps, lambda fk, **k: pf.OnlineFilter(walk(), **k)])
@pytest.mark.parametrize(
    ("name", "value"),
    [("n_particles", n) for n in (0, -5, 2.5, 10**12, "10", True, np.nan)]
    + [("replicates", 0), ("replicates", 10**12), ("resampling", "sytematic"), ("on_zero", "skip")]
    + [("ess_below", 50), ("ess_below", -0.1), ("ess_below", np.nan), ("rng", -1), ("rng", 0.5)],
)
def test_a_bad_keyword_is_named(entry, name, value):
    with pytest.raises(ValueError, match=name):
        entry(pf.bootstrap(walk(), YS), **{"n_particles": 10, name: value})


@pytest.mark.parametrize(
    ("observations", "actions", "message"),
    [
        ([], None, "empty"),
        (3.0, None, "one item per step"),
        ({0: 1.0}, None, "one item per step"),
        ("1,2,3", None, "one item per step"),
        (YS, np.ma.array([1, 2], mask=[0, 1]), "masked"),
        (YS, [1, 2, 3], "3 steps need 2 actions"),
    ],
)
def test_bad_data(observations, actions, message):
    with pytest.raises((ValueError, TypeError), match=message):
        pf.bootstrap(walk(), observations, actions)


@pytest.mark.parametrize("phi", [lambda x: x * np.nan, lambda x: x.mean(), lambda x: x.astype(str)])
def test_a_bad_test_function(phi):
    with pytest.raises((ValueError, TypeError), match="phi at step 0"):
        pf.run(pf.bootstrap(walk(), YS), 10, phi=phi)


def test_a_callback_cannot_reshape_a_cloud():
    def log_likelihood(y, x):
        x.shape = (len(x), 1)
        return -(x**2)

    step = next(pf.steps(pf.bootstrap(walk(log_likelihood=log_likelihood), [0.0]), 5, rng=0))
    assert step.propagated.particles.shape == step.weighted.particles.shape == (5,)


@pytest.mark.parametrize("start", [pf.run, pf.steps])
def test_too_much_is_refused_before_anything_is_drawn(start):
    fk = pf.bootstrap(walk(initial=lambda n, rng: pytest.fail("drawn")), [0.0] * 10)
    with pytest.raises(ValueError, match="replicates ×"):
        start(fk, 1000, replicates=10**7)
