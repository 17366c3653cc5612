"""The exact law of the N-particle bootstrap filter on a finite model, with no simulation.

After a resampling the particles are, given the past, independent draws from some law q. So the
whole filter is a mixture over q. Propagation turns q into qM, the numbers of particles in each
state are multinomial, and each possible set of numbers gives the next q. A zero event gives a
point mass, at the state of a uniformly random particle.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from pfcore._support.inputs import count
from pfcore.exact.distribution import Distribution
from pfcore.exact.finite import FiniteFeynmanKac
from pfcore.exact.rationals import bits, fractions, to_float

Array = np.ndarray
MOST_PARTICLES = 1000  # beyond this the multinomial coefficients overflow
MOST_WORK = 3e9  # multiplications in floating point; one in fractions counts as several hundred


@dataclass(frozen=True, eq=False, repr=False)
class ParticleLaw:
    """Everything is indexed by time, and includes the runs in which the convention fired."""

    n_particles: int
    exact: bool  # fractions, or floats
    counts: Array  # every way to share N particles among the states, one per row
    p_counts: Array  # [t, row]: the chance that the propagated particles are shared that way
    propagated: list[Distribution]  # the plain average of phi before weighting
    weighted: list[Distribution]
    survivors: list[Distribution]  # the weighted estimate, given no zero event so far
    p_zero: Array  # P(D = 0) at this step
    p_zero_so_far: Array  # P(Ẑ = 0)
    evidence_mean: Array
    evidence_variance: Array
    evidence_times_estimate: Array  # E[Ẑ · weighted estimate]
    _phi: Array
    _mixtures: list[tuple[Array, Array]]

    @cached_property
    def p_resampled_counts(self) -> Array:
        return np.array([_mix(mass, q, self.counts)[0] for mass, q in self._mixtures])

    @cached_property
    def resampled(self) -> list[Distribution]:
        """The plain average of phi after resampling."""
        averages = self.counts @ self._phi / self.n_particles
        pairs = zip(self.p_resampled_counts, self.weighted, strict=True)
        return [Distribution.of(averages, p, weighted.target) for p, weighted in pairs]

    @property
    def mean(self) -> Array:
        return np.array([law.mean for law in self.weighted])

    @property
    def bias(self) -> Array:
        return np.array([law.bias for law in self.weighted])

    @property
    def mse(self) -> Array:
        return np.array([law.mse for law in self.weighted])

    def error_probability(self, epsilon: Any) -> Array:
        return np.array([law.error_probability(epsilon) for law in self.weighted])

    def __repr__(self) -> str:
        numbers = "fractions" if self.exact else "floating point"
        return f"Filter's law at N = {self.n_particles}: {len(self.weighted)} steps, in {numbers}"


def particle_law(
    flow: FiniteFeynmanKac, n_particles: int, phi: Any, *, exact: bool | None = None
) -> ParticleLaw:
    """The filter's law under multinomial resampling at every observation and the zero convention.

    phi has one value per state. exact=True insists on fractions and False on floats; by default
    fractions are used when they are quick. A size that is too large is refused at once.
    """
    n, exact = _check_size(flow, n_particles, exact)
    number: Callable = np.asarray if exact else lambda a: np.asarray(a, dtype=float)
    phi = fractions("phi", phi, flow.initial.shape)
    predicted, targets, phi = number(flow.predictive @ phi), number(flow.filter @ phi), number(phi)
    counts = _all_counts(n, len(phi))
    shares = number(counts * Fraction(1, n))
    point_masses = number(np.eye(len(phi), dtype=int) * Fraction(1))

    # Each q has four masses: its probability, and that times Ẑ, times Ẑ² and times 1{Ẑ > 0}.
    # Ẑ is carried as Ẑ/Z, which does not underflow.
    q, mass = number(flow.initial)[None], number(np.full((4, 1), Fraction(1)))
    rows, mixtures, lost = [], [], 0
    for t, g in enumerate(flow.potentials):
        q = q @ number(flow.kernels[t - 1]) if t else q
        p = _mix(mass, q, counts)
        products = shares if g is None else shares * number(g / flow.normaliser[t])
        D = products.sum(axis=1)
        alive = D > 0
        weights = products / np.where(alive, D, 1)[:, None]  # all zeros where D = 0
        lost = lost + p[3] @ ~alive
        p = p * np.array([D**0, D, D**2, alive])
        if g is not None:
            q = np.concatenate([weights[alive], point_masses])
            mass = np.concatenate([p[:, alive], p[:, ~alive] @ shares[~alive]], axis=1)
            q, mass = q[mass[0] > 0], mass[:, mass[0] > 0]
        mixtures.append((mass[:1], q))
        estimates, Z = weights @ phi, flow.evidence[t]
        Z = Z if flow.exact else Fraction(min(Z, np.finfo(float).max))
        moments = [(Z, p[1].sum()), (Z**2, p[2].sum() - p[1].sum() ** 2), (Z, p[1] @ estimates)]
        rows.append(
            (
                p[0],
                Distribution.of(shares @ phi, p[0], predicted[t]),
                Distribution.of(estimates, p[0], targets[t]),
                Distribution.of(estimates, p[3] / p[3].sum(), targets[t]),
                p[0] @ ~alive,
                lost,
                *(a * b if exact else to_float(a * Fraction(b)) for a, b in moments),
            )
        )
    columns: list[Any] = [
        list(column) if isinstance(column[0], Distribution) else np.array(column)
        for column in zip(*rows, strict=True)
    ]
    columns += [phi, mixtures]
    return ParticleLaw(n, exact, counts, *columns)


def _all_counts(n: int, d: int) -> Array:
    """Stars and bars: the gaps between d − 1 bars placed among n stars."""
    return np.diff([(-1, *bars, n + d - 1) for bars in combinations(range(n + d - 1), d - 1)]) - 1


def _mix(mass: Array, q: Array, counts: Array) -> Array:
    """Σ over the rows of q of mass × the Multinomial(N, q) probability of each row of counts."""
    n = int(counts[0].sum())
    factorial = np.array([math.factorial(j) for j in range(n + 1)], dtype=object)
    ways = (factorial[n] // factorial[counts].prod(axis=1)).astype(q.dtype)
    total = 0
    for start in range(0, len(q), 64):  # a few rows at a time, to stay within the cache
        powers = q[start : start + 64].T[:, None] ** np.arange(n + 1).astype(q.dtype)[:, None]
        chances = ways[:, None]
        for of_state, exponents in zip(powers, counts.T, strict=True):
            chances = chances * of_state[exponents]
        total = total + mass[:, start : start + 64] @ chances.T
    return np.asarray(total)


def _check_size(flow: FiniteFeynmanKac, n: Any, exact: bool | None) -> tuple[int, bool]:
    if not isinstance(flow, FiniteFeynmanKac):
        raise TypeError("flow must be a FiniteFeynmanKac, such as a FiniteModel's exact(readings).")
    n, d = count("n_particles", n, most=MOST_PARTICLES), len(flow.initial)
    outcomes = math.comb(n + d - 1, n)
    work = min(outcomes, 10**9) ** 2 * d * len(flow)
    if work > MOST_WORK:
        raise ValueError(
            f"The law of {n} particles on {d} states over {len(flow)} steps is too large to "
            "enumerate. Use fewer particles, or simulate with pfcore.experiments.sweep."
        )
    if exact is False or not flow.exact:
        if exact:
            raise ValueError("This flow is in floating point. Build it with exact=True.")
        return n, False
    # Denominators grow at every step, and a fraction's cost with the square of its length.
    scores = [g for g in flow.potentials if g is not None]
    length = n * (outcomes * sum(map(bits, scores)) + sum(map(bits, [flow.initial, *flow.kernels])))
    work_in_fractions = work * 1000 * (1 + (length / 10_000) ** 2)
    if exact and work_in_fractions > 10 * MOST_WORK:
        raise ValueError(f"N = {n} is too large for exact fractions here. Pass exact=False.")
    return n, work_in_fractions < MOST_WORK / 3 if exact is None else exact
