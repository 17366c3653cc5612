"""A stochastic one-compartment model of a drug's concentration. For teaching, not for dosing."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import exprel, log_ndtr

from pfcore.data import Reading, Record
from pfcore.exact import GridFilter, grid_filter
from pfcore.exact.grid import MOST_POINTS
from pfcore.model import Model

Array = np.ndarray
SQRT_2PI = math.sqrt(2 * math.pi)
NODES, WIDTHS = np.polynomial.legendre.leggauss(24)


class Interval(NamedTuple):
    """The action: how long the move lasts, and what the doses add by its end (mg/L)."""

    hours: float
    added: float
    added_sd: float
    exposure: float  # ∫ (what has entered so far, as it will stand at the end) dt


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
        hours, added, added_sd, exposure = _scheduled(interval, Interval)
        remaining = c * np.exp(-self.elimination * hours)
        mean = remaining + added
        variance = self.drift**2 * remaining * (hours * remaining + 2 * exposure) + added_sd**2
        log_variance = np.log1p(variance / mean**2)  # the log-normal law with these two moments
        return np.log(mean) - log_variance / 2, np.sqrt(log_variance)

    def assay(self, readings: tuple[Reading, ...], c: Array) -> Array:
        """The log-likelihood of the readings taken at one time."""
        if readings is None:
            raise TypeError("None marks a time with no sample. Skip the weighting at that step.")
        sd, total = np.hypot(self.additive, self.proportional * c), np.zeros(c.shape)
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
        for dose in (dose for dose in record.doses if dose.time < end):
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
        return Interval(span, float(entered[-1]), math.sqrt(variance), float(lasting @ dt))

    def schedule(self, record: Record) -> tuple[list, list[Interval]]:
        """The observations and actions of a record, for pfcore.bootstrap or exact."""
        actions = [self.interval(record, start, end) for start, end in pairwise(record.times)]
        noise, peak = 5 * self.additive, max(dose.amount for dose in record.doses) / self.volume
        if peak < noise:
            raise ValueError(
                f"These doses give at most {peak:.2g} mg/L, which the assay's error would swamp. "
                "Give the model this drug's additive= and baseline=, in mg/L."
            )
        for reading in record.readings[0]:
            unusual = self.baseline * math.exp(3 * self.baseline_sd) + noise
            if reading.value > unusual and not reading.censored:
                raise ValueError(
                    f"The record starts at {reading.value:g} mg/L, but the model expects about "
                    f"{self.baseline:g}. For a patient already on the drug, set baseline=."
                )
        for time, readings, usual in zip(
            record.times, record.readings, self._typical(actions), strict=True
        ):
            for reading in readings:
                ratio = (reading.value + noise) / (usual + noise)
                if ratio < 1 / 25 or (ratio > 25 and not reading.censored):
                    raise ValueError(
                        f"At {time:g} h the reading is {reading.value:g} mg/L, but these doses "
                        f"give about {usual:.3g}. Are doses in mg/kg, readings in mg/L and times "
                        "in hours, and are the model's parameters those of this drug?"
                    )
        return [readings or None for readings in record.readings], actions

    def _typical(self, actions: list[Interval]) -> list[float]:
        """The concentration at each step, with no noise and no readings."""
        levels = [self.baseline]
        for action in actions:
            _scheduled(action, Interval)
            levels.append(levels[-1] * math.exp(-self.elimination * action.hours) + action.added)
        return levels

    def exact(self, observations: Any, actions: Any) -> GridFilter:
        """The grid filter, on a logarithmic grid that is fine enough for the shortest move."""
        levels, reach = self._typical(actions), math.exp(5 * self.baseline_sd)
        least = min(self.baseline / reach, min(levels) / 300)
        most = max(self.baseline * reach, 8 * max(levels))
        narrowest = min([0.04, *(self.drift * math.sqrt(action.hours) for action in actions)])
        points = min(MOST_POINTS, int(1.6 * math.log(most / least) / narrowest))

        def transition(new: Array, old: Array, interval: Interval) -> Array:
            return _log_normal(new, *self.next_law(old, interval))

        def initial(c: Array) -> Array:
            return _log_normal(c, math.log(self.baseline), self.baseline_sd)

        grid = np.geomspace(least, most, points)
        return grid_filter(grid, initial, transition, self.assay, observations, actions)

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
