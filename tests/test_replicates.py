"""Replicates have the law of separate runs, whatever the callbacks look at."""

from functools import partial

import numpy as np
import pytest
from helpers import SCHEMES, assert_mean, walk
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import pfcore as pf
from pfcore import data, models, variants
from pfcore.experiments import sweep


def place(x):
    return np.arange(len(x)) / len(x)


def reinject(x, rng):
    x[: len(x) // 4] = rng.uniform(-4, 4, len(x) // 4)
    return x


STARTS = {
    "ordinary": lambda n, rng: rng.normal(size=n),
    "mixture": lambda n, rng: np.r_[rng.normal(0, 0.3, n - n // 4), rng.normal(3, 1, n // 4)],
    "stratified": lambda n, rng: special.ndtri((np.arange(n) + rng.random(n)) / n),
    "laid out": lambda n, rng: np.linspace(-2, 2, n),
}
MOVES = {
    "ordinary": lambda x, rng: x,
    "by position": lambda x, rng: x + 2 * place(x),
    "by len": lambda x, rng: x + 8 / len(x),
    "by the mean": lambda x, rng: x - x.mean(),
    "by a rare event": lambda x, rng: x - 2 * (x.max() > 2.5),
    "reinjecting": reinject,
    "drawing twice": lambda x, rng: x + rng.exponential(size=len(x)),
}
TILTS = {
    "ordinary": lambda x: 0 * x,
    "by position": lambda x: -2 * place(x),
    "by len": lambda x: 4 * x / len(x),
    "by the cloud": lambda x: -abs(x - np.median(x)),
    "by the largest": lambda x: np.full(len(x), -x.max()),
}
PHIS = {"the state": None, "spread": lambda x: (x - x.mean()) ** 2, "by position": place}


def builder(variant, tilt):
    if variant == "guided":
        proposal = variants.Proposal(
            lambda x, y, rng, move: MOVES[move](rng.normal((x + y) / 2), rng),
            lambda new, old, y, move: TILTS[tilt](old),
        )
        return partial(variants.guided, proposal=proposal)
    if variant == "auxiliary":
        return partial(variants.auxiliary, lookahead=lambda y, x, move: TILTS[tilt](x) + x)
    if variant == "regularised":
        return lambda *data: variants.regularised(pf.bootstrap(*data))
    return pf.bootstrap


def assert_same_law(a, b):
    """Kolmogorov and Smirnov's test on each column. One false alarm takes about 10⁷ columns."""
    assert (stats.ks_2samp(a.round(9), b.round(9), method="asymp").pvalue > 1e-7).all()


def one_of(names):
    return st.sampled_from(list(names))


@settings(max_examples=50)
@given(
    start=one_of(STARTS),
    actions=st.lists(one_of(MOVES), min_size=2, max_size=2),
    tilts=st.lists(one_of(TILTS), min_size=3, max_size=3),
    phi=one_of(PHIS),
    variant=one_of(["bootstrap", "guided", "auxiliary", "regularised"]),
    entry=one_of(["run", "steps", "online", "sweep"]),
    scheme=one_of(SCHEMES),
    share=one_of([None, 0.6]),
)
def test_replicates_have_the_law_of_a_loop_of_runs(
    seed, start, actions, tilts, phi, variant, entry, scheme, share
):
    model = pf.Model(
        STARTS[start],
        lambda x, rng, move: MOVES[move](rng.normal(x, 0.5), rng),
        lambda y, x: -0.2 * (y - x) ** 2 + TILTS[tilts[y]](x),
    )
    build, ys, phi, n, r = builder(variant, tilts[0]), [0, 1, 2], PHIS[phi], 8, 1000
    fk, rng = build(model, ys, actions), np.random.default_rng(seed)
    options = {"rng": rng, "resampling": scheme, "ess_below": share}

    if entry == "sweep":
        study = sweep(fk, [n], r, phi=phi, **options)
        together = study.estimates[0], study.log_evidence[0]
    elif entry == "run":
        result = pf.run(fk, n, replicates=r, phi=phi, **options)
        together = result.estimate[:, -1], result.log_evidence[:, -1]
    else:
        if entry == "online" and variant != "auxiliary":
            live = pf.OnlineFilter(model, n, replicates=r, build=build, **options)
            *_, last = live.update(ys[0]), *map(live.update, ys[1:], actions)
        else:
            *_, last = pf.steps(fk, n, replicates=r, **options)
        together = last.weighted.expect(phi), last.log_evidence

    runs = [pf.run(fk, n, phi=phi, **options) for _ in range(r)]
    apart = [(run.estimate[-1], run.log_evidence[-1]) for run in runs]
    assert_same_law(np.column_stack(together), np.array(apart))


@pytest.mark.parametrize("move", [m for m in MOVES if m not in ("ordinary", "drawing twice")])
def test_that_comparison_notices_a_false_declaration(move, rng):
    def estimates(rowwise):
        model = walk(initial=lambda n, rng: rng.normal(1, 1, n), transition=MOVES[move])
        model = pf.Model(model.initial, model.transition, model.log_likelihood, rowwise=rowwise)
        result = pf.run(pf.bootstrap(model, [None, None, 1]), 8, rng=rng, replicates=1000)
        return np.column_stack([result.estimate, result.ess, result.log_evidence])

    with pytest.raises(AssertionError):
        assert_same_law(estimates(True), estimates(False))


def test_a_mixture_prior_against_its_exact_posterior(rng):
    model = walk(
        initial=lambda n, rng: np.r_[rng.normal(0, 0.3, n - n // 100), rng.normal(5, 1, n // 100)]
    )
    prior, means, variances = np.array([0.99, 0.01]), np.array([0, 5]), np.array([0.09, 1])
    parts = np.sqrt(2 * np.pi) * prior * stats.norm.pdf(4, means, np.sqrt(variances + 1))
    mean = parts @ ((means + 4 * variances) / (1 + variances)) / parts.sum()
    study = sweep(pf.bootstrap(model, [4.0]), [1000], 400, rng=rng)
    ratio = np.exp(study.log_evidence[0]) / parts.sum()
    assert round(mean, 2) == 4.08
    assert_mean(np.column_stack([ratio, ratio * study.estimates[0]]), [1, mean])


def test_only_a_declared_function_sees_the_replicates_together():
    sizes = {name: set() for name in ("declared", "replaced", "phi")}

    def noting(name):
        return lambda *given: sizes[name].add(len(x := given[-1])) or 0 * x

    model = walk(log_likelihood=noting("declared"), rowwise=True)
    pf.run(pf.bootstrap(model, [0, 0]), 5, replicates=3, phi=noting("phi"))
    model.log_likelihood = noting("replaced")
    pf.run(pf.bootstrap(model, [0, 0]), 5, replicates=3)
    assert sizes == {"declared": {15}, "replaced": {5}, "phi": {5}}


def test_a_rao_blackwellised_regime_is_drawn_for_each_replicate(rng):
    model = variants.ConditionallyLinear(
        initial_regime=lambda n, rng: np.linspace(0, 1, n),
        next_regime=lambda r, rng: r - r.mean(),
        initial_mean=0,
        initial_covariance=1,
        dynamics=lambda r: (1, r / len(r), 1),
        sensor=lambda r: (1, 0, 1),
    )
    fk = variants.rao_blackwellised(model, [None, 1.0])
    assert np.allclose(pf.run(fk, 5, replicates=3).estimate, pf.run(fk, 5).estimate)


def test_a_scalar_model_whose_points_interact_is_refused():
    model = models.ScalarModel(
        initial=stats.norm(),
        transition=lambda x: stats.norm(x - x.mean()),
        sensor=stats.norm,
        grid=np.linspace(-9, 9, 99),
    )
    with pytest.raises(ValueError, match="depends on the other points"):
        pf.run(pf.bootstrap(model, [0.0, 0.0]), 5, replicates=3)


@pytest.mark.parametrize(
    "case",
    [
        lambda: (models.nile_level(), data.nile()[1][:5], None),
        lambda: (*models.three_concentrations(), None),
        lambda: (models.cart(), [2.2, 2.7, 3.1], [0, 0.5]),
        lambda: (drug := models.OneCompartment(), *drug.schedule(data.theophylline(1))),
    ],
)
def test_the_built_in_models_deserve_their_declaration(case):
    """Each draws once a call, so that on one stream joining cannot change a single number."""
    model, *record = case()
    undeclared = pf.Model(
        *(f.func for f in (model.initial, model.transition, model.log_likelihood))
    )
    options = {"rng": 0, "replicates": 4, "on_zero": "convention"}
    a, b = (pf.run(pf.bootstrap(m, *record), 20, **options) for m in (model, undeclared))
    assert np.allclose(a.estimate, b.estimate, rtol=1e-12)


def test_many_online_replicates_are_the_same_run_and_survive_a_failed_update():
    model, options = walk(rowwise=True), {"rng": 3, "replicates": 50}
    live = pf.OnlineFilter(model, 1000, **options)
    live.update(0.5)
    with pytest.raises(pf.ZeroWeightError):
        live.update(np.inf)
    result = pf.run(pf.bootstrap(model, [0.5, 1.0]), 1000, **options)
    assert (live.update(1.0).log_evidence == result.log_evidence[:, -1]).all()
