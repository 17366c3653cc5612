"""The Feynman–Kac flow on finitely many states: in fractions while they are short, else floats."""

import decimal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pfcore.exact.rationals import (
    WIDE,
    bits,
    decimals,
    each,
    fractions,
    non_negative,
    probabilities,
)

Array = np.ndarray
QUICK_BITS, MOST_BITS = 4_000, 40_000  # for the length of the fractions at the last step


@dataclass(frozen=True, eq=False)
class FiniteSmoother:
    """As for the other models, `filter` holds each time's law given all the observations."""

    filter: Array
    log_evidence: Array

    def expect(self, phi: Any) -> Array:
        return _expect(self.filter, phi)


class FiniteFeynmanKac:
    """The exact flow of a chain that starts from `initial` and moves to t by `kernels[t-1]`.

    potentials[t] has one value per state, or is None if nothing is observed at t.
    Each attribute is indexed by time:

    predictive    ν, the law before weighting
    filter        η, the law after weighting
    normaliser    c = ν(g)
    evidence      Z, the product of the normalisers so far
    gamma         γ = Z·η, the unnormalised measure
    log_evidence  log Z, always in floats: on a long record Z is too small for one

    Fractions lengthen at every step. exact=True insists on them and False on floats; by default
    they are used if they stay short. The attribute `exact` says which you have.
    """

    def __init__(
        self,
        initial: Any,
        kernels: Sequence[Any],
        potentials: Sequence[Any],
        *,
        exact: bool | None = None,
    ) -> None:
        if len(kernels) != len(potentials) - 1:
            raise ValueError(
                f"Got {len(kernels)} kernels and {len(potentials)} potentials. There must be one "
                "more potential than kernels; the first, for time 0, may be None."
            )
        d = len(initial)
        self.initial = probabilities("initial", initial, (d,))
        self.kernels = each(kernels, lambda t, M: probabilities(f"kernels[{t}]", M, (d, d)))
        self.potentials = each(potentials, lambda t, g: non_negative(f"potentials[{t}]", g, (d,)))
        tables = [self.initial, *self.kernels, *self.potentials]
        length = sum(filter(None, each(tables, lambda t, table: bits(table))))
        if exact and length > MOST_BITS:
            raise ValueError(
                f"The fractions would reach {length:,} bits, and the limit is {MOST_BITS:,}. "
                "Use fewer steps or rounder probabilities, or leave out exact=True."
            )
        self.exact = length <= QUICK_BITS if exact is None else exact
        with decimal.localcontext(WIDE):
            eta, *tables = tables if self.exact else each(tables, lambda t, table: decimals(table))
            self._kernels, rows, Z = tables[: len(kernels)], [], 1
            for t, g in enumerate(tables[len(kernels) :]):
                nu = eta if t == 0 else eta @ self._kernels[t - 1]
                product = nu if g is None else nu * g
                c = product.sum()
                if c == 0:
                    raise ValueError(
                        f"The normaliser at step {t} is 0: the potential vanishes on every state "
                        "that the chain can be in. These data are impossible under this model."
                    )
                eta, Z = product / c, Z * c
                log_Z = (decimals(Z) if self.exact else Z).ln()
                rows.append((nu, eta, c, Z, Z * eta, float(log_Z)))

        *columns, self.log_evidence = (np.array(column) for column in zip(*rows, strict=True))
        self._predictive, self._filter = columns[:2]
        reported = map(self._reported, columns)
        self.predictive, self.filter, self.normaliser, self.evidence, self.gamma = reported

    def expect(self, phi: Any) -> Array:
        """η(φ) at every time, for a φ given as one value per state."""
        return _expect(self.filter, phi)

    def smoothed(self) -> FiniteSmoother:
        """Each state's law given all the observations, later ones included."""
        laws = self._filter.copy()
        with decimal.localcontext(WIDE):
            for t in range(len(self) - 1, 0, -1):
                nu = self._predictive[t]
                laws[t - 1] *= self._kernels[t - 1] @ (laws[t] / np.where(nu > 0, nu, 1))
        return FiniteSmoother(self._reported(laws), self.log_evidence)

    def _reported(self, table: Array) -> Array:
        return table if self.exact else table.astype(float)

    def __len__(self) -> int:
        return len(self.potentials)

    def __repr__(self) -> str:
        numbers = "" if self.exact else ", in floating point"
        return f"Exact Feynman–Kac flow on {len(self.initial)} states, {len(self)} steps{numbers}"


def _expect(laws: Array, phi: Any) -> Array:
    return laws @ fractions("phi", phi, laws.shape[1:]).astype(laws.dtype)
