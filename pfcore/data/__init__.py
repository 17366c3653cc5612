"""The public data that the lessons use. Credits are in README.md, beside this file."""

from importlib.resources import files
from types import SimpleNamespace

import numpy as np

from pfcore.data.reading import read_record
from pfcore.data.records import Dose, Reading, Record

__all__ = ["Dose", "Reading", "Record", "nile", "plaza2", "read_record", "theophylline"]


def _table(name: str) -> np.recarray:
    with (files(__name__) / f"{name}.csv").open() as file:
        return np.genfromtxt(file, delimiter=",", names=True, dtype=None).view(np.recarray)


def nile() -> tuple[np.ndarray, np.ndarray]:
    """The years 1871–1970 and the Nile's annual flow at Aswan, in 10⁸ m³ (Cobb, 1978)."""
    table = _table("nile")
    return table.year, table.volume.astype(float)


def theophylline(subject: int) -> Record:
    """One of 12 subjects: an oral dose at time 0, and 11 samples (Upton)."""
    table = _table("theoph")
    rows = table[table.Subject == subject]
    if not len(rows):
        raise ValueError(f"subject must be a number from 1 to 12; got {subject!r}.")
    doses = [rows.Dose[0]] + [None] * (len(rows) - 1)
    return read_record({"time": rows.Time, "conc": rows.conc, "dose": doses})


def plaza2() -> SimpleNamespace:
    """A robot's run (Carnegie Mellon University), as four tables with named columns.

    odometry  time, distance, turn: the motion since the row before
    ranges    time, beacon, range
    beacons   beacon, x, y
    truth     time, x, y, heading
    """
    names = ("odometry", "ranges", "beacons", "truth")
    run = SimpleNamespace(**{name: _table(f"plaza2_{name}") for name in names})
    run.truth.heading[:] = run.truth.heading % (2 * np.pi) - np.pi
    return run
