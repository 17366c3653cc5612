"""The constants in the limit theorems and bounds, for a finite model, indexed by time.

A step with no observation has no resampling, so it merges with the move that follows it.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from pfcore.exact.finite import FiniteFeynmanKac
from pfcore.exact.rationals import fractions, to_float

Array = np.ndarray
QUICK_STEPS, QUICK_WORK = 100, 50_000  # for fractions; the work is states³ × steps


@dataclass(frozen=True, eq=False)
class Variances:
    weighted: Array  # V: the limit of N·MSE for the weighted estimate
    resampled: Array
    evidence: Array  # the limit of N·Var(Ẑ/Z)


@dataclass(frozen=True, eq=False)
class Bounds:
    weighted: Array  # β‖φ‖²: no N has a larger N·MSE
    resampled: Array  # α‖φ‖²


def asymptotic_variance(flow: FiniteFeynmanKac, phi: Any) -> Variances:
    """The variances in the central limit theorem: fractions if they are quick, else floats."""
    d, T = len(flow.initial), len(flow)
    kind = object if flow.exact and T <= QUICK_STEPS and d**3 * T <= QUICK_WORK else float
    phi = fractions("phi", phi, (d,)).astype(kind)

    # C is N times the covariance of the errors in the states' unnormalised masses, relative to Z.
    # Each round of sampling adds its own noise, and the flow carries the earlier noise forwards.
    C, table = np.zeros((d, d), kind), []
    for t, g in enumerate(flow.potentials):
        nu, eta = flow.predictive[t].astype(kind), flow.filter[t].astype(kind)
        if t > 0:
            M = flow.kernels[t - 1].astype(kind)
            C = M.T @ C @ M
        now, h = C + np.diag(nu) - np.outer(nu, nu), phi - eta @ phi
        if g is not None:
            ratio = (g / flow.normaliser[t]).astype(kind)
            now = C = now * np.outer(ratio, ratio)
        weighted = abs(h @ now @ h)
        table.append((weighted, weighted + (0 if g is None else eta @ h**2), abs(now.sum())))
    return Variances(*np.array(table).T)


@np.errstate(over="ignore")  # in floats, a bound may be infinite
def mse_bound(flow: FiniteFeynmanKac, phi: Any) -> Bounds:
    """Upper bounds on N·MSE that hold for every N, zero events included."""
    largest = abs(fractions("phi", phi, flow.initial.shape)).astype(flow.filter.dtype).max()
    alpha, table = _zero(flow), []
    for rho in _ratios(flow):
        beta = alpha + 1 if rho is None else 4 * rho**2 * (alpha + 1)
        alpha = beta if rho is None else beta + 1
        table.append((beta, alpha))
    return Bounds(*np.array(table).T * largest**2)


@dataclass(frozen=True, eq=False)
class ZeroBound:
    """P(D = 0) ≤ factor · exp(−N / scale) at each step."""

    factor: Array
    scale: Array

    def __call__(self, n_particles: Any) -> Array:
        """The bound at each step, along a new last axis."""
        rates = (1 / self.scale).astype(float)
        return np.array([to_float(K) for K in self.factor]) * np.exp(
            -np.multiply.outer(n_particles, rates)
        )


@np.errstate(over="ignore")
def zero_bound(flow: FiniteFeynmanKac) -> ZeroBound:
    """The exponential bound on the chance of a zero event, from Hoeffding's inequality."""
    K, sigma, table = _zero(flow), _zero(flow), []
    for rho in _ratios(flow):
        K, sigma = K + 2, sigma + 1  # propagation
        if rho is None:
            table.append((_zero(flow), _zero(flow) + 1))
        else:
            table.append((K, 2 * (rho * sigma) ** 2))
            K, sigma = 2 * K + 2, 2 * rho * sigma + 1  # the ratio, then resampling
    return ZeroBound(*np.array(table).T)


def _zero(flow: FiniteFeynmanKac) -> Any:
    return Fraction(0) if flow.exact else np.float64(0)


def _ratios(flow: FiniteFeynmanKac) -> list[Fraction | None]:
    """ρ = ‖g‖/c at each step that has an observation."""
    pairs = zip(flow.potentials, flow.normaliser, strict=True)
    return [None if g is None else g.astype(flow.filter.dtype).max() / c for g, c in pairs]
