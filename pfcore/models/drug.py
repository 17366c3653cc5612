"""A stochastic one-compartment model of a drug's concentration. For teaching, not for dosing."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import exprel, log_ndtr

from pfcore._support.inputs import by_position
from pfcore.data import Reading, Record
from pfcore.exact import GridFilter, grid_filter
from pfcore.exact.grid import MOST_POINTS, GridError
from pfcore.model import Model
from pfcore.models.drug_queries import CAUSES, first_surprise, refuse_gross_errors

Array = np.ndarray
SQRT_2PI = math.sqrt(2 * math.pi)
TRACE = 1e-5  # of the assay's additive error
NODES, WIDTHS = np.polynomial.legendre.leggauss(24)


@dataclass(frozen=True)
class Interval:
    """The action: how long the move lasts, and what the doses add by its end (mg/L)."""

    hours: float
    added: float
    added_sd: float
    exposure: float  # ∫ (what has entered so far, as it will stand at the end) dt
    kinetics: tuple = field(repr=False)  # the parameters for which those were worked out
    record: Record = field(repr=False, compare=False)  # from which another model does so afresh
    start: float = field(compare=False)
    end: float = field(compare=False)


class OneCompartment(Model):
    """The state is the concentration, in mg/L. The defaults are for theophylline.

    elimination, absorption  first-order rates, per hour
    volume                   of distribution, L/kg
    oral_sd, bolus_sd        relative uncertainty in what a whole dose adds
    drift                    relative noise in elimination, per √hour
    additive, proportional   the assay's error: its s.d. is √(additive² + (proportional·C)²)
    baseline, baseline_sd    the median of C at the record's first time, and the s.d. of its log
    """

    def __init__(
        self,
        *,
        elimination: float = math.exp(-2.455),
        absorption: float = math.exp(0.466),
        volume: float = math.exp(-3.227 + 2.455),
        oral_sd: float = 0.3,
        bolus_sd: float = 0.17,
        drift: float = 0.08,
        additive: float = 0.2,
        proportional: float = 0.1,
        baseline: float = 0.1,
        baseline_sd: float = 1.2,
    ) -> None:
        self.elimination, self.absorption, self.volume = elimination, absorption, volume
        self.oral_sd, self.bolus_sd, self.drift = oral_sd, bolus_sd, drift
        self.additive, self.proportional = additive, proportional
        self.baseline, self.baseline_sd = baseline, baseline_sd
        for name, value in vars(self).items():
            if not (0 < value < math.inf or (value == 0 and name == "proportional")):
                raise ValueError(f"{name} must be a positive number; got {value!r}.")
        super().__init__(self._initial, self._transition, self.assay, rowwise=True)

    def next_law(self, c: Array, interval: Interval) -> tuple[Array, Array]:
        """The mean and s.d. of log C at the end of the interval, given C at its start.

        Variance accrues continuously, so cutting an interval in two hardly changes its moments.
        """
        move = self._own(interval)
        remaining = c * np.exp(-self.elimination * move.hours)
        drifted = self.drift**2 * remaining * (move.hours * remaining + 2 * move.exposure)
        trace = TRACE * self.additive  # a washed-out patient keeps this much, so log C is finite
        mean = np.hypot(remaining + move.added, trace)
        variance = drifted + move.added_sd**2 + (trace / 2) ** 2
        log_variance = np.log1p(variance / mean**2)  # the log-normal law with these two moments
        return np.log(mean) - log_variance / 2, np.sqrt(log_variance)

    def assay_sd(self, c: Array) -> Array:
        return np.hypot(self.additive, self.proportional * c)

    def assay(self, readings: tuple[Reading, ...], c: Array) -> Array:
        """The log-likelihood of the readings taken at one time."""
        if readings is None:
            raise TypeError("None marks a time with no sample. Skip the weighting at that step.")
        sd, total = self.assay_sd(c), np.zeros(c.shape)
        for reading in _scheduled(readings, tuple):
            z = (reading.value - c) / sd
            total += log_ndtr(z) if reading.censored else -(z**2) / 2 - np.log(sd * SQRT_2PI)
        return total

    def interval(self, record: Record, start: float, end: float) -> Interval:
        """The action for a move from start to end. A bolus at `start` is part of it."""
        if not end > start:
            raise ValueError(f"An interval must end after it starts; got {start} to {end}.")
        ka, ke, span = self.absorption, self.elimination, end - start
        elapsed, dt = np.r_[(NODES + 1) * span / 2, span], np.r_[WIDTHS * span / 2, 0]
        entered, variance = np.zeros(len(elapsed)), 0.0
        since = (start - 80 / ka, end)  # what an older dose has left in the gut is below rounding
        first, last = (bisect_left(record.doses, t, key=lambda dose: dose.time) for t in since)
        for dose in record.doses[first:last]:
            level, hours = (
                dose.amount / self.volume,
                np.maximum(elapsed - max(dose.time - start, 0), 0),
            )
            if dose.route == "oral":
                in_gut = level * math.exp(-ka * max(start - dose.time, 0))
                entered += in_gut * _absorbed(ka, ke, hours)
                variance += self.oral_sd**2 * level * in_gut * _absorbed(ka, 2 * ke, hours[-1])
            elif dose.time >= start:
                entered += level * np.exp(-ke * hours) * (hours > 0)
                variance += (self.bolus_sd * level * math.exp(-ke * hours[-1])) ** 2
        lasting = entered * np.exp(-ke * (span - elapsed))
        variance += self.drift**2 * (lasting**2 @ dt)
        moments = float(entered[-1]), math.sqrt(variance), float(lasting @ dt)
        return Interval(span, *moments, self._kinetics, record, start, end)

    def schedule(self, record: Record) -> tuple[list, list[Interval]]:
        """The observations and actions of a record, for pfcore.bootstrap or exact."""
        actions = [self.interval(record, start, end) for start, end in pairwise(record.times)]
        refuse_gross_errors(self, record, self._typical(actions))
        return [readings or None for readings in record.readings], actions

    def review(self, record: Record) -> str:
        """Say whether a sample is so unexpected that the record may hold a slip."""
        return first_surprise(self, record)

    def exact(self, observations: Any, actions: Any) -> GridFilter:
        """The grid filter, on a logarithmic grid that is fine enough for the shortest move."""
        actions = [self._own(action) for action in by_position("actions", actions)]
        levels, reach = self._typical(actions), math.exp(5 * self.baseline_sd)
        laws = [self.next_law(np.array(c), a) for c, a in zip(levels, actions, strict=False)]
        lows = [min(np.exp(mean) / 300, np.exp(mean - 5 * sd)) for mean, sd in laws]
        least, most = (
            min([self.baseline / reach, *lows]),
            max(self.baseline * reach, 8 * max(levels)),
        )
        observations = by_position("observations", observations)
        samples = [r.value for y in observations if isinstance(y, tuple) for r in y]
        most = max(most, 3 * max(samples, default=0))
        narrowest = min([0.04, *(self.drift * math.sqrt(action.hours) for action in actions)])
        points = min(MOST_POINTS, int(1.6 * math.log(most / least) / narrowest))

        def transition(new: Array, old: Array, interval: Interval) -> Array:
            return _log_normal(new, *self.next_law(old, interval))

        def initial(c: Array) -> Array:
            return _log_normal(c, math.log(self.baseline), self.baseline_sd)

        grid = np.geomspace(least, most, points)
        try:
            return grid_filter(grid, initial, transition, self.assay, observations, actions)
        except GridError as error:  # the reader did not choose this grid, and cannot widen it
            if not actions:
                raise
            time = [actions[0].start, *(action.end for action in actions)][error.step]
            raise ValueError(
                f"At {time:g} h the grid filter cannot follow the record: a sample is too far from "
                f"what the model expects, or only seconds after the row before. {CAUSES}"
            ) from None

    @property
    def _kinetics(self) -> tuple:
        noise = self.oral_sd, self.bolus_sd, self.drift
        return self.elimination, self.absorption, self.volume, *noise

    def _own(self, interval: Interval) -> Interval:
        """The interval as this model sees it, if it came from another's schedule."""
        if _scheduled(interval, Interval).kinetics == self._kinetics:
            return interval
        return self.interval(interval.record, interval.start, interval.end)

    def _typical(self, actions: list[Interval]) -> list[float]:
        """The concentration at each step, with no noise and no readings."""
        levels = [self.baseline]
        for action in actions:
            levels.append(levels[-1] * math.exp(-self.elimination * action.hours) + action.added)
        return levels

    def _initial(self, n: int, rng: Generator) -> Array:
        return rng.lognormal(math.log(self.baseline), self.baseline_sd, size=n)

    def _transition(self, c: Array, rng: Generator, interval: Interval) -> Array:
        return rng.lognormal(*self.next_law(c, interval))


def _scheduled(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError("Get this model's observations and actions from model.schedule(record).")
    return value


def _absorbed(ka: float, ke: float, hours: Any) -> Any:
    """∫ ka·exp(−ka·s)·exp(−ke·(hours − s)) ds, written so that ka = ke is no special case."""
    return ka * hours * np.exp(-min(ka, ke) * hours) * exprel(-abs(ka - ke) * hours)


def _log_normal(c: Array, mean: Any, sd: Any) -> Array:
    safe = np.where(c > 0, c, 1)
    return (c > 0) * np.exp(-0.5 * ((np.log(safe) - mean) / sd) ** 2) / (safe * sd * SQRT_2PI)
