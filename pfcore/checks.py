"""Check arguments and what callbacks return, with errors in the user's terms."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

LIMIT = 3 * 10**7  # the most particles held at once, and the most replicates × steps in a result
MOST_WORK = 10**10  # the most particles in all the replicates together


def count(name: str, value: Any, most: int = LIMIT) -> int:
    """A whole number from 1 to `most`; 1e3 means 1000."""
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (number and 1 <= value <= most and value == int(value)):
        raise ValueError(f"{name} must be a whole number from 1 to {most:,}; got {value!r}.")
    return int(value)


def level(q: Any) -> Any:
    if not np.all((np.asarray(q) >= 0) & (np.asarray(q) <= 1)):
        raise ValueError(f"A quantile's level runs from 0 to 1; got {q!r}.")
    return q


def where(callback: Callable, t: int | None) -> str:
    """Name a callback, and the step at which it ran, for an error message."""
    name = getattr(callback, "__name__", "the callback")
    return name if t is None else f"{name} at step {t}"


def call(callback: Callable, t: int | None, *arguments: Any) -> np.ndarray:
    """Call the user's function. If it fails, its traceback gains the step and the data."""
    try:
        returned = callback(*arguments)
    except Exception as error:
        error.add_note(f"Raised by {where(callback, t)}.")
        if "read-only" in str(error) or "writable" in str(error):
            error.add_note("It may not edit particles, or an array that it has already returned.")
        raise
    if returned is None:
        raise TypeError(f"{where(callback, t)} returned None. Is its `return` missing?")
    if isinstance(returned, tuple):
        raise TypeError(
            f"{where(callback, t)} returned a tuple. Return one array with a row per particle; "
            "np.column_stack puts coordinates side by side."
        )
    if isinstance(returned, np.ma.MaskedArray) and np.ma.is_masked(returned):
        raise ValueError(f"{where(callback, t)} returned masked values. Fill them with .filled().")
    return np.asarray(returned)


def rows(callback: Callable, t: int | None, n: int, *arguments: Any) -> np.ndarray:
    """Call a function that must return one row for each of n particles."""
    values = call(callback, t, *arguments)
    if values.shape[:1] != (n,):
        raise ValueError(
            f"{where(callback, t)} returned shape {values.shape}, but there are {n} particles. "
            f"Return one row for each: shape ({n},), or ({n}, d) for d coordinates."
        )
    return values


def states(sampler: Callable, t: int, given: int | np.ndarray, rng: Any) -> np.ndarray:
    """New particles from sampler(n, rng) or sampler(x, rng), in an array that nobody can change."""
    if isinstance(given, int):
        x = rows(sampler, t, given, given, rng)
    else:
        x = call(sampler, t, given.copy(), rng)
        if x.shape != given.shape:
            raise ValueError(
                f"{where(sampler, t)} was given particles of shape {given.shape} and returned "
                f"shape {x.shape}. Keep the shape, for instance by drawing noise with size=x.shape."
            )
    if x.dtype.kind == "f" and math.isnan(x.min()):
        raise ValueError(
            f"{where(sampler, t)} returned NaN. Look for the log or root of a negative number, "
            "or a missing action or parameter."
        )
    if t == 0 or x.base is not None or not x.flags.c_contiguous:
        x = x.copy()  # it may be the user's own array, or a view of a buffer that is used again
    x.setflags(write=False)
    return x


def log_potential(callback: Callable, t: int, old: np.ndarray | None, x: np.ndarray) -> np.ndarray:
    """One log-weight per particle: finite, or -inf for an impossible particle."""
    with np.errstate(divide="ignore"):  # np.log(0) is the right way to say "impossible"
        log_g = call(callback, t, old, x)
    n = len(x)
    if log_g.shape not in ((n,), (n, 1)) and not (n == 1 and log_g.shape == ()):
        raise ValueError(
            f"{where(callback, t)} returned shape {log_g.shape}; it must be ({n},), one number "
            "per particle. For several independent sensors, add their terms with .sum(axis=1)."
        )
    if log_g.dtype.kind not in "fiu":
        raise TypeError(
            f"{where(callback, t)} returned values of type {log_g.dtype}, not logarithms. "
            "For a yes-or-no likelihood write np.where(possible, 0.0, -np.inf)."
        )
    if not log_g.max() < np.inf:
        i = np.flatnonzero(~(log_g < np.inf))[0]
        raise ValueError(
            f"{where(callback, t)} returned {log_g.flat[i]} for the particle {x[i]}. "
            "Return a finite number, or -np.inf where the particle is impossible."
        )
    return log_g


def generators(rng: Any, how_many: int) -> list[np.random.Generator]:
    """Independent random streams, all determined by one seed or Generator."""
    try:
        entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a seed (a whole number, 0 or more) or a numpy Generator; got {rng!r}."
        ) from None
    seeds = np.random.SeedSequence(entropy).spawn(how_many)
    return [np.random.Generator(np.random.SFC64(seed)) for seed in seeds]
