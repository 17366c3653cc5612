import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from pfcore import data, models
from pfcore.exact import FiniteFeynmanKac, asymptotic_variance, mse_bound, particle_law, zero_bound

FLOW = data.nile()[1]


def test_three_concentrations_match_the_reference(reference):
    model, readings = models.three_concentrations()
    flow = model.exact(readings)
    for row in reference["exact"]:
        k = row["k"]
        assert [str(p) for p in flow.predictive[k]] == row["predictive"]
        assert [str(p) for p in flow.filter[k]] == row["filter"]
        assert (str(flow.normaliser[k]), str(flow.evidence[k])) == (row["c"], row["Z"])
        assert str(flow.expect(model.states)[k]) == row["mean"]


row = st.lists(st.integers(1, 5), min_size=3, max_size=3)
law = row.map(lambda r: [Fraction(v, sum(r)) for v in r])


@given(
    law, st.lists(law, min_size=3, max_size=3), st.lists(st.none() | row, min_size=1, max_size=4)
)
def test_gamma_is_the_sum_over_paths(initial, M, potentials):
    expected = [0, 0, 0]
    for path in itertools.product(range(3), repeat=len(potentials)):
        chance = initial[path[0]] * math.prod(M[a][b] for a, b in itertools.pairwise(path))
        score = math.prod(g[x] for g, x in zip(potentials, path, strict=True) if g)
        expected[path[-1]] += chance * score
    flow = FiniteFeynmanKac(initial, [M] * (len(potentials) - 1), potentials)
    assert list(flow.gamma[-1]) == expected


def test_floats_mean_the_fractions_that_were_typed():
    flow = FiniteFeynmanKac(
        [1 / 3, 2 / 3], [[[0.9, 1 - 0.9], [0.1, 0.9]]], [None, np.array([1e-30, 0.2])]
    )
    assert list(flow.predictive[1]) == [Fraction(11, 30), Fraction(19, 30)]
    assert flow.potentials[1][0] == Fraction(1, 10**30)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 0], [[[1, 1], [0, 1]]], [None, None]), "Row 0 of kernels.0. sums to 2"),
        (([0.5, 0.4], [], [None]), "initial sums to 9/10"),
        (([1, 0], [], [[0, 1]]), "normaliser at step 0 is 0"),
        (([1, 0], [], [[1, -1]]), "negative"),
        (([1, 0], [], [[1, np.nan]]), "finite"),
        (([1, 0], [], [[1, 1, 1]]), "shape"),
        (([1, 0], [np.eye(2)], [None]), "one more potential"),
    ],
)
def test_illegal_finite_models(arguments, message):
    with pytest.raises(ValueError, match=message):
        FiniteFeynmanKac(*arguments)


def test_kalman_reproduces_the_published_nile_figures():
    exact = models.nile_level().exact(FLOW)
    assert f"{exact.log_evidence[-1]:.6f}" == "-638.952500"
    assert (f"{exact.mean[-1]:.4f}", f"{exact.variance[-1]:.3f}") == ("798.3703", "4032.158")
    vague = models.LinearGaussian(
        initial_mean=0,
        initial_covariance=1e7,
        transition_covariance=1469.1,
        observation_covariance=15099,
    ).exact(FLOW)
    assert f"{vague.log_evidence[-1]:.6f}" == "-641.585578"
    assert f"{vague.log_evidence[-1] - vague.log_evidence[0]:.6f}" == "-632.544212"


def test_kalman_agrees_with_conditioning_one_big_gaussian(rng):
    A, H, B = rng.normal(size=(2, 2)), rng.normal(size=(3, 2)), rng.normal(size=(2, 1))
    P0, Q, R = (np.cov(rng.normal(size=(d, 8))) for d in (2, 2, 3))
    m0, ys, actions = rng.normal(size=2), rng.normal(size=(3, 3)), [1.0, -2.0]
    ys[1, 0] = np.nan
    model = models.LinearGaussian(
        initial_mean=m0,
        initial_covariance=P0,
        transition_matrix=A,
        transition_covariance=Q,
        observation_matrix=H,
        observation_covariance=R,
        action_matrix=B,
    )
    exact = model.exact(ys, actions)

    eye, zero = np.eye(2), np.zeros((2, 2))
    L = np.block([[eye, zero, zero], [A, eye, zero], [A @ A, A, eye]])
    mean = L @ np.concatenate([m0, B[:, 0] * actions[0], B[:, 0] * actions[1]])
    cov = L @ np.block([[P0, zero, zero], [zero, Q, zero], [zero, zero, Q]]) @ L.T
    seen = ~np.isnan(ys.ravel())
    G, y = np.kron(np.eye(3), H)[seen], ys.ravel()[seen]
    S = G @ cov @ G.T + np.kron(np.eye(3), R)[np.ix_(seen, seen)]
    gain = cov @ G.T @ np.linalg.inv(S)
    smoothed = model.smoothed(ys, actions)
    assert np.allclose(smoothed.mean.ravel(), mean + gain @ (y - G @ mean))
    assert np.allclose(smoothed.covariance[0], (cov - gain @ G @ cov)[:2, :2])
    assert np.allclose(exact.mean[-1], (mean + gain @ (y - G @ mean))[-2:])
    assert np.allclose(exact.covariance[-1], (cov - gain @ G @ cov)[-2:, -2:])
    assert np.isclose(exact.log_evidence[-1], stats.multivariate_normal(G @ mean, S).logpdf(y))


@pytest.mark.parametrize(
    "change",
    [{"transition_covariance": -1}, {"observation_covariance": 0}, {"transition_matrix": [1, 2]}],
)
def test_illegal_linear_models_name_the_argument(change):
    good = dict.fromkeys(["initial_mean", "initial_covariance", "transition_covariance"], 1)
    with pytest.raises(ValueError, match=next(iter(change))):
        models.LinearGaussian(**{**good, "observation_covariance": 1, **change})


def test_the_smoother_does_not_depend_on_units():
    units = np.array([1, 1e-8])
    both = models.LinearGaussian(
        initial_mean=1000 * units,
        initial_covariance=np.diag(200**2 * units**2),
        transition_covariance=np.diag(1469.1 * units**2),
        observation_covariance=np.diag(15099 * units**2),
    ).smoothed(FLOW[:, None] * units)
    assert np.allclose(both.mean / units, models.nile_level().smoothed(FLOW).mean[:, None])


def gaussian_on(grid, sensor_sd=1.0):
    return models.ScalarModel(
        initial=stats.norm(0, 1),
        transition=lambda x, push: stats.norm(0.8 * x + push, 0.5),
        sensor=lambda x: stats.norm(x, sensor_sd),
        grid=grid,
    )


@pytest.mark.parametrize("grid", [np.linspace(-9, 9, 400), np.sinh(np.linspace(-3, 3, 600))])
@pytest.mark.parametrize("method", ["exact", "smoothed"])
def test_grid_agrees_with_kalman(grid, method):
    ys, pushes = [0.3, None, 2.0, -1.0, 0.5], [1, 1, -2, 0]
    linear = models.LinearGaussian(
        initial_mean=0,
        initial_covariance=1,
        transition_matrix=0.8,
        transition_covariance=0.25,
        observation_covariance=1,
        action_matrix=1,
    )
    kalman, on_grid = (getattr(m, method)(ys, pushes) for m in (linear, gaussian_on(grid)))
    for name in ("mean", "variance", "log_evidence"):
        assert np.allclose(getattr(on_grid, name), getattr(kalman, name), atol=1e-4)
    assert np.allclose(on_grid.quantile(0.9), kalman.quantile(0.9), atol=2e-3)


def test_grid_probabilities_and_quantile_levels():
    exact = gaussian_on(np.linspace(-8, 8, 161)).exact([0.0])
    chance = 2 * stats.norm.cdf(0.5, scale=0.5**0.5) - 1
    assert np.allclose(exact.expect(lambda x: abs(x) < 0.5), chance, atol=1e-4)
    for filtered in (exact, models.nile_level().exact(FLOW)):
        with pytest.raises(ValueError, match="from 0 to 1"):
            filtered.quantile(95)


def test_a_reading_that_puts_an_earlier_state_off_the_grid():
    model = models.ScalarModel(
        initial=stats.norm(0, 1),
        transition=lambda x: stats.norm(0.5 * x, 0.05),
        sensor=lambda x: stats.norm(x, 0.05),
        grid=np.linspace(-4, 4, 801),
    )
    for ys in ([None, 2.5], [None, None, 1.4]):
        with pytest.raises(ValueError, match="off the grid"):
            model.exact(ys)


def test_grid_may_end_where_the_state_space_ends():
    coin = models.ScalarModel(
        initial=stats.uniform(0, 1),
        transition=lambda x: stats.uniform(0, 1),
        sensor=lambda x: stats.binom(3, x),
        grid=np.linspace(0, 1, 501),
    )
    exact = coin.exact([3])  # Beta(4, 1)
    assert np.allclose([exact.mean[0], np.exp(exact.log_evidence[0])], [4 / 5, 1 / 4], atol=1e-4)


@pytest.mark.parametrize(
    ("grid", "sensor_sd", "ys", "message"),
    [
        (np.linspace(0, 9, 200), 1, [0.0], "holds 0.5 of"),
        (np.linspace(-6, 6, 200), 1, [14.0], "off the grid"),
        (np.linspace(-6, 6, 200), 0.01, [0.3], "too coarse"),
        (np.linspace(-6, 6, 201), 0.01, [0.03], "too coarse"),  # midway between two points
        (np.linspace(-90, 90, 2000), 1, [100.0], "too far out"),
        (np.linspace(6, -6, 200), 1, [0.0], "increasing"),
        (np.linspace(-6, 6, 10**6), 1, [0.0], "5,000"),
    ],
)
def test_a_bad_grid_is_refused(grid, sensor_sd, ys, message):
    with pytest.raises(ValueError, match=message):
        gaussian_on(grid, sensor_sd).exact(ys)


@given(
    law, st.lists(law, min_size=3, max_size=3), st.lists(st.none() | row, min_size=1, max_size=4)
)
def test_the_finite_smoother_is_the_sum_over_paths(initial, M, potentials):
    expected = np.zeros((len(potentials), 3), object)
    for path in itertools.product(range(3), repeat=len(potentials)):
        chance = initial[path[0]] * math.prod(M[a][b] for a, b in itertools.pairwise(path))
        score = math.prod(g[x] for g, x in zip(potentials, path, strict=True) if g)
        expected[range(len(path)), path] += chance * score
    expected /= expected[0].sum()
    parts = initial, [M] * (len(potentials) - 1), potentials
    assert (FiniteFeynmanKac(*parts).smoothed().filter == expected).all()
    assert np.allclose(
        FiniteFeynmanKac(*parts, exact=False).smoothed().filter, expected.astype(float)
    )


def test_floats_and_fractions_give_the_same_theory():
    model, readings = models.three_concentrations()
    readings = [*readings, None, "mid"]

    def answers(exact):
        flow, phi = model.exact(readings, exact=exact), model.states
        law, V = particle_law(flow, 3, phi, exact=False), asymptotic_variance(flow, phi)
        found = [flow.expect(phi), flow.gamma.sum(axis=1), np.exp(flow.log_evidence)]
        found += [law.mse, law.evidence_variance, V.weighted, V.resampled, V.evidence]
        found += [mse_bound(flow, phi).weighted, zero_bound(flow)(50)]
        return np.array([*found, model.smoothed(readings, exact=exact).expect(phi)], float)

    assert np.allclose(answers(True), answers(False), rtol=1e-9, atol=1e-12)


def test_a_state_too_unlikely_for_a_float_can_come_back():
    doubts = [[1, 0.001]] * 200 + [[0.001, 1]] * 200
    flow = FiniteFeynmanKac([0.5, 0.5], [np.eye(2)] * 399, doubts, exact=False)
    assert flow.filter[199, 1] == 0 and np.allclose(flow.filter[-1], 0.5)
    assert np.isclose(flow.log_evidence[-1], 200 * np.log(0.001))
    assert np.allclose(flow.smoothed().filter, 0.5)


def test_a_long_record_is_done_in_floats(rng):
    M, G = rng.dirichlet(np.ones(3), 3), rng.dirichlet(np.ones(2), 3).T
    model = models.FiniteModel(
        states=range(3), initial=M[0], transition=M, sensor=dict(enumerate(G))
    )
    ys, log_mass = rng.integers(2, size=2000), np.log(M[0])
    for t, y in enumerate(ys):
        log_mass = (special.logsumexp(log_mass + np.log(M.T), axis=1) if t else log_mass) + np.log(
            G[y]
        )
    flow = model.exact(ys)
    assert not flow.exact and np.allclose(flow.filter[-1], special.softmax(log_mass))
    assert np.isclose(flow.log_evidence[-1], special.logsumexp(log_mass))
    assert mse_bound(flow, [0, 1, 2]).weighted[-1] == zero_bound(flow)(10)[-1] == np.inf
    with pytest.raises(ValueError, match="the limit is"):
        model.exact(ys, exact=True)


def test_the_asymptotic_variance_after_a_thousand_steps():
    """A fair coin flips with chance p, so the noise of j steps ago has shrunk by (1 − 2p)ʲ."""
    flow = FiniteFeynmanKac([0.5, 0.5], [[[0.999, 0.001], [0.001, 0.999]]] * 999, [[1, 1]] * 1000)
    expected = np.cumsum(0.998 ** (2 * np.arange(1000))) / 4
    assert np.allclose(asymptotic_variance(flow, [0, 1]).weighted, expected, rtol=1e-10)


def test_the_grid_smoother_of_a_nonlinear_model_against_direct_integration():
    model, ys = models.cart(), [2.2, None, 3.1]
    x = np.linspace(-7, 7, 141)
    a, b, c = np.ix_(x, x, x)
    joint = (
        stats.norm.pdf(a, 0, 2) * stats.norm.pdf(b, a + 0.5, 0.3) * stats.norm.pdf(c, b + 0.2, 0.3)
    )
    joint *= stats.norm.pdf(2.2, np.hypot(a, 1), 0.5) * stats.norm.pdf(3.1, np.hypot(c, 1), 0.5)
    means = [(joint * state).sum() / joint.sum() for state in (a, b, c)]
    assert np.allclose(model.smoothed(ys, iter([0.5, 0.2])).mean, means, atol=1e-5)


def test_a_grid_too_coarse_for_the_smoother_alone():
    model = models.ScalarModel(
        initial=stats.norm(),
        transition=lambda x: stats.norm(200 * np.tanh(x / 40), 0.25),
        sensor=lambda x: stats.norm(x, 0.25),
        grid=np.linspace(-30, 30, 601),
    )
    assert np.isfinite(model.exact([None, 1.0]).mean).all()
    with pytest.raises(ValueError, match="step 0 the grid is too coarse for the smoother"):
        model.smoothed([None, 1.0])


@pytest.mark.parametrize("digits", [3, 18, 160, 400])
def test_the_asymptotic_variance_forgets_a_very_surprising_reading(digits):
    p, rest = Fraction(1, 10**digits), [None] * 100
    flow = FiniteFeynmanKac([1 - p, p], [[["1/3", "2/3"]] * 2] * 100, [[0, 1], *rest])
    assert np.allclose(asymptotic_variance(flow, [0, 1]).weighted[1:], 2 / 9, rtol=1e-9)


def test_readings_that_push_the_filter_off_the_grid_a_little_at_a_time():
    model = models.ScalarModel(
        initial=stats.norm(0, 1),
        transition=lambda x: stats.norm(x, 0.03),
        sensor=lambda x: stats.norm(x, 3),
        grid=np.linspace(-6, 6, 300),
    )
    for ys in ([9.0] * 12, [24.0, 24.0]):
        with pytest.raises(ValueError, match="off the grid"):
            model.exact(ys)


def test_the_asymptotic_variance_is_the_same_just_past_the_reach_of_fractions():
    scores = [[0.1, 0.9]] * 30 + [[0.9, 0.1]] * 71
    short, long = (
        asymptotic_variance(
            FiniteFeynmanKac([1, 0], [[[0.75, 0.25], [0, 1]]] * (T - 1), scores[:T]), [0, 1]
        )
        for T in (100, 101)
    )
    assert short.weighted.dtype == object
    assert np.allclose(long.weighted[:100], short.weighted.astype(float), rtol=1e-6)


def test_a_very_surprising_reading_beside_a_state_that_is_never_visited():
    """In floats that state's term is 0 × ∞."""
    p, M = Fraction(1, 10**160), [["1/3", "2/3", 0]] * 3
    flow = FiniteFeynmanKac([1 - p, p, 0], [M] * 100, [[0, 1, 1]] + [None] * 100)
    assert np.allclose(asymptotic_variance(flow, [0, 1, 0]).weighted[1:], 2 / 9, rtol=1e-9)
