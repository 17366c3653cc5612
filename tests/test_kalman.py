"""Kalman's filter and smoother against the joint Gaussian, conditioned with 150 digits."""

import decimal
import math

import numpy as np
import pytest

import pfcore as pf
from pfcore import models, variants

precise = np.frompyfunc(decimal.Decimal, 1, 1)


def by_conditioning(m0, P0, A, Q, H, R, ys, pushes):
    """Filtered and smoothed (means, variances), and the log evidence. No recursion in time is
    used: all the states and readings form one vector, on whose readings we condition in turn."""
    T, (p, d) = len(ys), H.shape
    with decimal.localcontext(prec=150):
        m0, P0, A, Q, H, R, pushes = map(precise, (m0, P0, A, Q, H, R, pushes))
        means, blocks = [m0], {(0, 0): P0}
        for t in range(1, T):
            means.append(A @ means[-1] + pushes[t - 1])
            blocks |= {(t, s): A @ blocks[t - 1, s] for s in range(t)}
            blocks[t, t] = blocks[t, t - 1] @ A.T + Q
        C = np.block(
            [[blocks[t, s] if s <= t else blocks[s, t].T for s in range(T)] for t in range(T)]
        )
        each = np.eye(T, dtype=int)
        G, mean = np.kron(each, H), np.concatenate(means)
        mean = np.concatenate([mean, G @ mean])
        C = np.block([[C, C @ G.T], [G @ C, G @ C @ G.T + np.kron(each, R)]])

        filtered, log_evidence = [], 0.0
        for t, y in enumerate(ys):
            for j in np.flatnonzero(~np.isnan(y)):
                i = T * d + t * p + j
                surprise, gain = decimal.Decimal(y[j]) - mean[i], C[i] / C[i, i]
                log_evidence -= (
                    math.log(2 * math.pi * float(C[i, i])) + float(surprise**2 / C[i, i])
                ) / 2
                mean, C = mean + gain * surprise, C - np.outer(gain, C[i])
            filtered.append([mean[t * d : t * d + d], C.diagonal()[t * d : t * d + d]])
    smoothed = [part[: T * d].reshape(T, d) for part in (mean, C.diagonal())]
    return np.array(filtered, float).swapaxes(0, 1), np.array(smoothed, float), log_evidence


def awkward_system(rng):
    """Roots are small whole numbers times powers of 2, so that a singular matrix is exactly so."""
    d, p, T = rng.integers(1, 5), rng.integers(1, 4), rng.integers(2, 13)

    def spread(size, rank, scales):
        root = rng.integers(-3, 4, (size, rank)) * rng.choice(scales, (size, 1))
        return root @ root.T

    A = rng.normal(size=(d, d)) * (rng.random((d, d)) < 0.8)
    A *= rng.choice([0.3, 0.9, 1.3]) / max(abs(np.linalg.eigvals(A)).max(), 0.3)
    A = np.triu(np.ones((d, d))) if rng.random() < 0.25 else A
    P0 = [
        np.diag(10.0 ** rng.choice([0, 8, 13], d)),
        spread(d, rng.integers(d + 2), [1.0, 2.0**19]),
    ]
    Q = spread(d, rng.integers(d + 1), [0, 2.0**-7, 1])
    H = rng.normal(size=(p, d)) if rng.random() < 0.5 else np.eye(d)[rng.integers(d, size=p)]
    H = H[rng.integers(p, size=p)]  # some sensors are repeated
    sd = 10.0 ** rng.choice([-4, -2, 0], p)
    R = (np.eye(p) + rng.choice([0, 0.5])) * np.outer(sd, sd)

    m0, pushes, P0 = rng.normal(size=d), rng.normal(size=(T - 1, d)), P0[rng.integers(2)]
    x, ys = m0 + P0 @ rng.normal(size=d) / max(1, P0.max() / 100), []
    for t in range(T):
        x = A @ x + pushes[t - 1] + Q @ rng.normal(size=d) / 9 if t else x
        ys.append(np.where(rng.random(p) < 0.25, np.nan, H @ x + sd * rng.normal(size=p)))
    return m0, P0, A, Q, H, R, np.array(ys), pushes


def linear(m0, P0, A, Q, H, R, **more):
    names = ["initial_mean", "initial_covariance", "transition_matrix", "transition_covariance"]
    names += ["observation_matrix", "observation_covariance"]
    return models.LinearGaussian(**dict(zip(names, (m0, P0, A, Q, H, R), strict=True)), **more)


def assert_agrees(mean, variance, truth):
    """To a ten-thousandth of a standard deviation, or to rounding where that is 0."""
    sd, floor = np.sqrt(abs(truth[1])), 1e-8 * (1 + abs(truth[0]))
    assert (variance >= 0).all()
    assert (abs(mean - truth[0]) <= 1e-4 * sd + floor).all()
    assert (abs(np.sqrt(variance) - sd) <= 1e-4 * sd + floor).all()


@pytest.mark.parametrize("batch", range(4))
def test_awkward_random_systems(batch, seed):
    rng = np.random.default_rng([seed, batch])
    for _ in range(40):
        *system, ys, pushes = case = awkward_system(rng)
        m0, P0, A, Q, H, R = system
        filtered, smoothed, log_evidence = by_conditioning(*case)
        model = linear(*system, action_matrix=np.eye(len(m0)))
        pushes = list(pushes)
        for found, truth in [
            (model.exact(ys, pushes), filtered),
            (model.smoothed(ys, pushes), smoothed),
        ]:
            assert_agrees(found.mean, found.variance, truth)
            assert np.isclose(found.log_evidence[-1], log_evidence, rtol=1e-6, atol=1e-4)

        same = variants.ConditionallyLinear(
            initial_regime=lambda n, rng: np.zeros(n),
            next_regime=lambda r, rng, push: r,
            initial_mean=m0,
            initial_covariance=P0,
            dynamics=lambda r, push, A=A, Q=Q: (np.tile(A, (len(r), 1, 1)), push, Q),
            sensor=lambda r, H=H, R=R: (H, 0, R),
        )
        result = pf.run(variants.rao_blackwellised(same, ys, pushes), 7, rng=0)
        _, mean, covariance = same.split(result.estimate)
        assert_agrees(mean, covariance.diagonal(0, 1, 2), filtered)
        assert np.isclose(result.log_evidence[-1], log_evidence, rtol=1e-6, atol=1e-4)


@pytest.mark.parametrize(
    ("A", "T"),
    [([[0.7, 0.3], [0.3, 0.7]], 25), ([[0.7, 0.3], [0.3, 0.7]], 60), ([[2, 1], [1, 1]], 60)],
)
def test_smoothing_with_no_process_noise(A, T):
    system = (
        np.zeros(2),
        np.eye(2),
        np.array(A, float),
        np.zeros((2, 2)),
        np.eye(1, 2),
        np.eye(1) / 10,
    )
    found = linear(*system).smoothed(np.ones(T))
    truth = by_conditioning(*system, np.ones((T, 1)), np.zeros((T - 1, 2)))[1]
    assert_agrees(found.mean, found.variance, truth)
    if T == 25:
        assert np.allclose(
            [found.mean[0], found.variance[0]], [[1.0017, 0.9810], [0.0721, 0.0928]], atol=5e-5
        )


def test_a_trend_under_a_vague_prior():
    model = linear([0, 0], 1e8 * np.eye(2), [[1, 1], [0, 1]], np.diag([0, 0.01]), [[1, 0]], 1)
    assert round(model.smoothed(np.arange(30.0)).variance[0, 1], 4) == 0.0353


def test_two_sharp_sensors_under_a_vague_prior():
    model, ys = linear(0, 1e12, 1, 0, [[1], [1]], np.diag([1e-4, 4e-4])), [[100, 100.01]]
    both = models.Switching(initial=[0.5, 0.5], transition=np.eye(2), regimes=[model, model])
    for found in (model.exact(ys), both.exact(ys)):
        assert np.allclose([found.mean.item(), found.variance.item()], [100.002, 8e-5], 1e-12, 0)


def test_a_large_batch_is_rotated_as_each_of_its_members_is(rng):
    from pfcore.exact.gaussian import triangle

    M = rng.normal(size=(500, 3, 5)) * (rng.random((500, 3, 5)) < 0.6)
    L = triangle([[M]])
    assert np.allclose(L @ L.mT, M @ M.mT) and not np.triu(L, 1).any()


def test_an_unstable_model_across_a_gap_is_right_or_refused():
    model = linear(0, 1, 1.5, 1, 1, 1)
    assert np.allclose(model.exact([1, *[None] * 50, 1, 2]).mean[-2:], [1, 32 / 17], atol=1e-5)
    with pytest.raises(ValueError, match="long gap in an unstable model"):
        model.exact([1, *[None] * 100, 1, 2])
    assert np.isclose(linear(1e15, 1e6, 1, 1, 1, 1).exact([1e15]).variance[0], 1)
