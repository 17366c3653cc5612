"""One random draw shared by the particles is refused, and honest samplers are left alone."""

import random
import tracemalloc

import numpy as np
import pytest
from helpers import walk
from scipy import stats

import pfcore as pf

either = pytest.mark.parametrize("replicates", [None, 3])
OWN = np.random.default_rng(0)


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


def jumps(x, rng, chance=0.01):
    jumping = rng.random(len(x)) < chance
    x[jumping] += rng.normal(size=x[jumping].shape)
    return x


class Simulator:
    def noise(self):
        return OWN.normal()

    def __call__(self, x, rng):
        return x + self.noise()


def positive_speed(x, rng):
    while (speed := rng.normal()) < 0:
        pass
    return rng.normal(x + speed)


def one_drift_for_a_loop(x, rng):
    drift = rng.normal()
    return [row + drift + rng.normal() for row in x]


def one_kick_for_those_beyond(x, rng):
    x[x > 0] += rng.normal()
    return x


@either
@pytest.mark.parametrize("n", [2, 50, 1000])
@pytest.mark.parametrize(
    ("transition", "actions"),
    [
        (lambda x, rng: x * rng.normal(0.5, 0.5) + rng.normal(size=x.shape), None),
        (lambda x, rng, dt: x + dt * rng.normal() + rng.normal(size=x.shape), [0.01, 5, 5]),
        (lambda x, rng: np.column_stack([x[:, 0], x[:, 0] * x[:, 1] + rng.normal()]), None),
        (lambda x, rng: jumps(x, rng) + rng.normal(), None),
        (lambda x, rng: rng.normal(x + rng.poisson(3)), None),
        (lambda x, rng: rng.normal(x + rng.binomial(1, 0.05)), None),
        (lambda x, rng: rng.normal(x) + rng.normal(size=7).sum(), None),
        (lambda x, rng: rng.poisson(rng.gamma(5), x.shape), None),
        (lambda x, rng: x + random.gauss(0, 1), None),
        (lambda x, rng: x + OWN.normal(), None),
        (lambda x, rng: x + np.random.default_rng().normal(), None),
        (lambda x, rng: x + np.random.default_rng(rng.integers(2**32)).normal(), None),
        (lambda x, rng: np.column_stack([rng.normal(x[:, 0]), x[:, 1] + stats.norm.rvs()]), None),
        (lambda x, rng: rng.normal(x + 5 * (rng.random() < 0.001)), None),
        (lambda x, rng: rng.normal(x) + rng.normal(size=100).sum(), None),
        (lambda x, rng: x + sum(random.random() for _ in range(12)), None),
        (Simulator(), None),
        (positive_speed, None),
        (one_drift_for_a_loop, None),
        (lambda x, rng: one_kick_for_those_beyond(x + 1, rng), None),
    ],
)
def test_shared_draws_from_a_start_at_zero(transition, actions, n, replicates, rng):
    model = walk(initial=lambda n, rng: np.zeros((n, 2)), transition=transition)
    with pytest.raises(ValueError, match="same random draw"):
        pf.run(pf.bootstrap(model, [None] * 4, actions), n, rng=rng, replicates=replicates)


def mixture(n, rng):
    k = rng.binomial(n, 0.3)
    return rng.permutation(np.r_[rng.normal(size=k), rng.normal(5, 1, n - k)])


def births_and_deaths(x, rng):
    for i in range(len(x)):
        clock = rng.exponential()
        while clock < 1:
            x[i] += rng.normal() if rng.random() < 0.05 else 0.1
            clock += rng.exponential()
    return x


def replace_one(x, rng):
    x[rng.integers(len(x))] = rng.normal()
    return x


def skip_to_each_jumper(x, rng):
    k = rng.geometric(0.02) - 1
    while k < len(x):
        x[k] += rng.normal()
        k += rng.geometric(0.02)
    return x


def one_clock_for_all_events(x, rng):
    clock = rng.exponential(5 / len(x))
    while clock < 1:
        x[rng.integers(len(x))] += 1
        clock += rng.exponential(5 / len(x))
    return x


def rejection_in_batches(x, rng):
    kept = []
    while len(kept) < len(x):
        kept += [z for z in rng.normal(size=1000) if z > -1]
    return x + kept[: len(x)]


def shuffled_noise(x, rng):
    noise = np.linspace(-1, 1, len(x))
    rng.shuffle(noise)
    return x + noise


@either
@pytest.mark.parametrize("n", [1, 2, 3, 30, 200])
@pytest.mark.parametrize(
    "transition",
    [
        jumps,
        births_and_deaths,
        replace_one,
        skip_to_each_jumper,
        one_clock_for_all_events,
        rejection_in_batches,
        shuffled_noise,
        lambda x, rng: x + mixture(len(x), rng),
        lambda x, rng: rng.gamma(1 + rng.poisson(abs(jumps(x, rng)))),
        lambda x, rng: x + rng.normal(size=3 * len(x))[::3],
        lambda x, rng: x + np.random.normal(size=len(x)),  # noqa: NPY002
        lambda x, rng: [v + random.gauss(0, 1) for v in x],
        lambda x, rng: [stats.norm.rvs(v, random_state=rng) for v in x],
    ],
)
def test_mixtures_jumps_and_loops_are_accepted_at_any_size(transition, n, replicates, rng):
    fk = pf.bootstrap(walk(initial=mixture, transition=transition), [0.0] * 8)
    assert np.isfinite(pf.run(fk, n, rng=rng, replicates=replicates).estimate).all()


@pytest.mark.parametrize("transition", [jumps, births_and_deaths, rare_jumps])
def test_an_honest_line_is_examined_once_a_run(transition, rng):
    calls = []
    counted = walk(transition=lambda x, rng: calls.append(None) or transition(x, rng))
    pf.run(pf.bootstrap(counted, [0.0] * 200), 100, rng=rng)
    assert len(calls) < 199 + 50


@pytest.mark.parametrize("noise", [lambda x, rng: 0, lambda x, rng: 0 * rng.random(len(x))])
def test_an_ordinary_callback_is_called_once_a_step(noise):
    clock = iter(range(1, 100))
    model = walk(
        initial=lambda n, rng: np.zeros(n), transition=lambda x, g: x + next(clock) + noise(x, g)
    )
    assert np.allclose(pf.run(pf.bootstrap(model, [None] * 4), 50).estimate, [0, 1, 3, 6])


def test_a_very_wide_state_costs_no_more_than_its_clouds():
    wide = walk(initial=lambda n, rng: rng.normal(size=(n, 200_000)))
    tracemalloc.start()
    pf.run(pf.bootstrap(wide, [None] * 3), 10, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * 10 * 200_000 * 8


@either
def test_a_simulator_built_for_exactly_n_rows(replicates, rng):
    def simulator(noise):
        def transition(x, rng):
            if len(x) != 30:
                raise RuntimeError("compiled for 30 rows")
            return noise(x, rng)

        return pf.bootstrap(walk(transition=transition), [0.0] * 5)

    for honest in (lambda x, rng: rng.normal(x), births_and_deaths):
        assert np.isfinite(pf.run(simulator(honest), 30, rng=rng, replicates=replicates).ess).all()
    with pytest.raises(ValueError, match="same random draw"):
        pf.run(simulator(lambda x, rng: x + rng.normal()), 30, rng=rng, replicates=replicates)


@pytest.mark.parametrize("transition", [lambda x, rng: x + rng.normal(), Simulator()])
def test_an_online_filter_refuses_the_same_update_again(transition):
    live = pf.OnlineFilter(walk(transition=transition), 20, rng=0)
    live.update(0.0)
    for _ in range(2):
        with pytest.raises(ValueError, match="same random draw"):
            live.update(0.0)
