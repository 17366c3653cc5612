import numpy as np
import pytest
from helpers import SCHEMES, assert_mean
from hypothesis import given
from hypothesis import strategies as st

import pfcore as pf

schemes = pytest.mark.parametrize("scheme", [getattr(pf.resampling, name) for name in SCHEMES])
weights = st.lists(st.just(0.0) | st.floats(1e-300, 1e300), min_size=2, max_size=40).filter(any)


class Stuck(np.random.Generator):
    """Every uniform draw is the same number."""

    def __init__(self, u):
        super().__init__(np.random.PCG64(0))
        self.u = u

    def random(self, size=None):
        return self.u if size is None else np.full(size, self.u)


def offspring(ancestors):
    return (ancestors[..., None] == np.arange(ancestors.shape[-1])).sum(axis=-2)


@schemes
@pytest.mark.parametrize("w", [(0.1, 0.2, 0.3, 0.4), (1, 2, 3, 4)])
def test_mean_offspring_and_a_fair_first_slot(scheme, w, rng):
    ancestors = scheme(np.tile(w, (40_000, 1)), rng)
    assert_mean(offspring(ancestors), [0.4, 0.8, 1.2, 1.6])
    assert_mean(ancestors[:, :1] == np.arange(4), [0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize(
    ("name", "variances"),
    [
        ("multinomial", [0.36, 0.64, 0.84, 0.96]),  # N w (1 − w)
        ("stratified", [0.24, 0.24 + 0.16, 0.16 + 0.24, 0.24]),  # one coin per shared interval
        ("systematic", [0.24, 0.16, 0.16, 0.24]),  # f (1 − f), for f the fraction of N w
        ("residual", [0.32, 0.48, 0.18, 0.42]),  # two draws from (0.2, 0.4, 0.1, 0.3)
    ],
)
def test_each_scheme_has_its_own_variance(name, variances, rng):
    counts = offspring(getattr(pf.resampling, name)(np.tile([1, 2, 3, 4], (40_000, 1)), rng))
    assert_mean((counts - [0.4, 0.8, 1.2, 1.6]) ** 2, variances)


@schemes
@pytest.mark.parametrize("u", [0.0, np.nextafter(1, 0)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("w", [(0.5, 0.5 - 1e-9, 0), (0, 0.1, 0, 0.7, 0), (0.1,) * 10 + (0,)])
def test_extreme_uniforms_never_pick_a_zero_weight(scheme, u, dtype, w):
    w = np.array(w, dtype)
    ancestors = scheme(w, Stuck(u))
    assert ancestors.shape == w.shape and ancestors.min() >= 0 and (w[ancestors] > 0).all()


@schemes
@given(weights, st.integers(0, 2**32))
def test_any_weights_give_live_ancestors_in_their_own_row(scheme, w, seed):
    w = np.array([w, w[::-1]])
    ancestors = scheme(w, seed)
    assert ancestors.min() >= 0 and (np.take_along_axis(w, ancestors, axis=1) > 0).all()


@given(weights, st.integers(0, 2**32))
def test_offspring_stay_near_their_means(w, seed):
    expected = len(w) * (np.array(w) / sum(w))
    assert (abs(offspring(pf.resampling.systematic(w, seed)) - expected) < 1 + 1e-9).all()
    assert (abs(offspring(pf.resampling.stratified(w, seed)) - expected) < 2 + 1e-9).all()
    assert (offspring(pf.resampling.residual(w, seed)) >= np.floor(expected - 1e-9)).all()


@given(weights, st.integers(0, 2**32))
def test_multinomial_is_the_textbook_inverse_cdf(w, seed):
    u, cdf = np.random.default_rng(seed).random(len(w)), np.cumsum(w)
    textbook = np.searchsorted(cdf / cdf[-1], u, side="right")
    assert sorted(pf.resampling.multinomial(w, seed)) == sorted(textbook)


@pytest.mark.parametrize("name", SCHEMES[1:])
def test_equal_weights_keep_everyone(name, rng):
    for n in range(1, 200):
        assert sorted(getattr(pf.resampling, name)(np.full(n, 1 / n), rng)) == list(range(n))


@schemes
@pytest.mark.parametrize("w", [[], [0, 0], [1, -1, 1], [1, np.nan], [1, np.inf], [[1], [2]], 3])
def test_illegal_weights(scheme, w):
    with pytest.raises(ValueError, match="weights must"):
        scheme(w, 0)


def test_equal_weights_stored_by_column_keep_everyone():
    ancestors = pf.resampling.residual(np.full((1000, 2), 0.3).T, 0)
    assert (np.sort(ancestors) == np.arange(1000)).all()


@schemes
@pytest.mark.parametrize("n", [7, 400, 401])
def test_one_row_is_resampled_as_it_would_be_among_many(scheme, n, rng):
    w = rng.random(n) * (np.arange(n) % 3 > 0)
    assert (scheme(w, 5) == scheme(w[None], 5)[0]).all()
