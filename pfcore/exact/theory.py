"""The constants in the limit theorems and bounds, for a finite model, indexed by time.

A step with no observation has no resampling, so it merges with the move that follows it.
"""

import decimal
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from pfcore.exact.finite import FiniteFeynmanKac
from pfcore.exact.rationals import WIDE, decimals, each, fractions, to_float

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
    phi = fractions("phi", phi, (d,))
    if flow.exact and T <= QUICK_STEPS and d**3 * T <= QUICK_WORK:
        return Variances(*_carried(flow, phi, np.asarray)[0])

    # A very surprising reading makes terms that are huge and then cancel, so add digits to suit.
    with np.errstate(all="ignore"):
        digits, (table, largest) = 16, _carried(flow, phi, lambda table: table.astype(float))
    while not largest < 10 ** (digits - 10):
        digits *= 4
        with decimal.localcontext(WIDE, prec=digits):
            table, largest = _carried(flow, phi, decimals)
    return Variances(*table.astype(float))


def _carried(flow: FiniteFeynmanKac, phi: Array, numbers: Callable) -> tuple[Array, Any]:
    """The three variances at each time, and the largest term met on the way.

    C is N times the covariance of the errors in the states' unnormalised masses, relative to Z.
    Each round of sampling adds its own noise, and the flow carries the earlier noise forwards.
    """
    kernels, scores = (each(x, lambda t, x: numbers(x)) for x in (flow.kernels, flow.potentials))
    eta, phi = numbers(flow.initial), numbers(phi)
    largest: Any = 0
    C, table = np.outer(0 * eta, eta), []
    for t, g in enumerate(scores):
        if t > 0:
            eta, C = eta @ kernels[t - 1], kernels[t - 1].T @ C @ kernels[t - 1]
        now = C + np.diag(eta) - np.outer(eta, eta)
        if g is not None:
            ratio = g / (eta @ g)
            eta, now = eta * ratio, now * np.outer(ratio, ratio)
            C = now
        h = phi - eta @ phi
        weighted = abs(h @ now @ h)
        table.append((weighted, weighted + (0 if g is None else eta @ h**2), abs(now.sum())))
        astray = not np.allclose(eta.astype(float), flow.filter[t].astype(float), 1e-6, 1e-290)
        size = abs(now).max()  # floats may have underflowed, or given NaN
        largest = np.inf if astray or size != size else max(largest, size)
    return np.array(table).T, largest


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
