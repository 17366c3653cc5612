"""Does a record suit the model? A mistyped number or a wrong unit is named by its time."""

import math
from typing import Any

from scipy.special import ndtr

from pfcore.data import Record
from pfcore.model import bootstrap
from pfcore.running import steps

CAUSES = (
    "Check its decimal point, the doses before it, and the units: hours, mg/L and mg/kg. "
    "If they are right, the model's parameters do not suit this drug or this patient."
)


def refuse_gross_errors(model: Any, record: Record, typical: list[float]) -> None:
    """Stop at a record that is off by an order of magnitude or more from its typical levels."""
    noise = 5 * model.additive
    peak = max((dose.amount for dose in record.doses), default=math.inf) / model.volume
    if peak < noise:
        raise ValueError(
            f"These doses give at most {peak:.2g} mg/L, which the assay's error would swamp. "
            "Give the model this drug's additive= and baseline=, in mg/L."
        )
    unusual = model.baseline * math.exp(3 * model.baseline_sd) + noise
    for reading in record.readings[0]:
        if reading.value > unusual and not reading.censored:
            raise ValueError(
                f"At {record.times[0]:g} h the record starts at {reading} mg/L, but the model "
                f"expects about {model.baseline:g}. Check the sample or, for a patient already "
                "on the drug, set baseline=."
            )
    for time, readings, usual in zip(record.times, record.readings, typical, strict=True):
        for reading in readings:
            ratio = (reading.value + noise) / (usual + noise)
            if ratio < 1 / 25 or (ratio > 25 and not reading.censored):
                raise ValueError(
                    f"At {time:g} h the sample is {reading} mg/L, but these doses give about "
                    f"{usual:.2f}. {CAUSES}"
                )


def first_surprise(model: Any, record: Record) -> str:
    """Name the first sample that the earlier ones, and the doses, made less likely than 1 in 2,000.

    Later ones are not judged, because one slip misleads the filter about all that follow.
    """
    history = steps(bootstrap(model, *model.schedule(record)), 20_000, rng=0)
    for time, readings, step in zip(record.times, record.readings, history, strict=True):
        c = step.propagated.particles
        for reading in readings:
            below = ndtr((reading.value - c) / model.assay_sd(c)).mean()
            if below < 1 / 2000 or (below > 1 - 1 / 2000 and not reading.censored):
                low, high = step.propagated.quantile([0.005, 0.995])
                return (
                    f"CHECK the sample at {time:g} h: it is {reading} mg/L, where the model "
                    f"expected {low:.2f} to {high:.2f}. {CAUSES}"
                )
    return "No sample is far from what the model expected."
