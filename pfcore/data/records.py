"""One patient's doses and concentrations."""

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Reading:
    value: float  # mg/L
    censored: bool = False  # all that is known is that the assay was at or below the value

    def __str__(self) -> str:
        return "<" * self.censored + f"{self.value:g}"


@dataclass(frozen=True)
class Dose:
    time: float  # hours
    amount: float  # mg/kg
    route: str = "oral"

    def __post_init__(self) -> None:
        if self.route not in ("oral", "bolus") or not 0 <= self.amount < math.inf:
            raise ValueError(f"A dose is an amount of 0 or more, 'oral' or 'bolus'; got {self}.")


@dataclass(frozen=True)
class Record:
    """The distinct times in a table, in order, and the readings at each. Print it to check it."""

    times: tuple[float, ...]
    readings: tuple[tuple[Reading, ...], ...]
    doses: tuple[Dose, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "doses", tuple(sorted(self.doses, key=lambda dose: dose.time)))

    @property
    def samples(self) -> list[tuple[float, Reading]]:
        """Each reading, with its time."""
        pairs = zip(self.times, self.readings, strict=True)
        return [(time, reading) for time, readings in pairs for reading in readings]

    def with_dose(self, time: float, amount: float, route: str = "oral") -> "Record":
        """The record with one more dose, no earlier than its last time: for a forecast."""
        if not time >= self.times[-1]:
            raise ValueError(
                f"The record runs to {self.times[-1]} h; a new dose cannot be earlier."
            )
        return replace(self, doses=(*self.doses, Dose(time, amount, route)))

    def __str__(self) -> str:
        events = [(time, f"sample  {reading} mg/L") for time, reading in self.samples]
        events += [
            (dose.time, f"DOSE    {dose.amount:g} mg/kg, {dose.route}") for dose in self.doses
        ]
        counts = {"dose": len(self.doses), "sample": len(self.samples)}
        title = " and ".join(f"{n} {name}" + "s" * (n != 1) for name, n in counts.items())
        events += [(time, "no sample") for time in set(self.times) - {time for time, _ in events}]
        events.sort(key=lambda event: event[0])
        return "\n".join([f"{title}, as read:", *(f"{time:8g} h  {text}" for time, text in events)])
