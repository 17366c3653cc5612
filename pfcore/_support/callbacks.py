"""Call the user's functions: on one replicate at a time, on private data, and check the answers."""

import re
import reprlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray as Array

HINTS = {  # a pattern in an error's text, and its likely cause
    "read-only|writable": "It may not edit particles, or an array that it has already returned.",
    "positional argument": "A transition takes a third argument just when you pass actions=.",
    "valid indices": "A table's row arrives as an array, read by position: y[1], not y['B'].",
}


class rowwise(partial):
    """Declare that a function treats every particle alike and on its own, so that replicates may
    share a call. It must not depend on the number of rows, a row's position or the other rows."""


@dataclass(eq=False, slots=True)
class Move:
    """A user's sampler with its data filled in. Errors quote it as it was called."""

    func: Callable
    call: str  # such as "transition(x, rng)", with {} where an observation goes
    data: tuple = ()  # that observation, and then any action

    def __call__(self, given: Any, rng: Any) -> Any:
        return self.func(given, rng, *(self.data and map(private, self.data)))

    def __repr__(self) -> str:
        plain = (v.tolist() if isinstance(v, Array | np.generic) else v for v in self.data)
        actions = ", action={}" * (len(self.data) - self.call.count("{"))
        return f"{self.call[:-1]}{actions})".format(*map(reprlib.repr, plain))


class Potential(Move):
    """A model's log-likelihood with one observation filled in."""

    def __call__(self, previous: Any, x: Any) -> Any:
        return self.func(private(self.data[0]), x)


class Whole(Array):
    """Integer or boolean particles, which NumPy would let an assignment round without a word."""

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        if self.dtype.kind in "iub" and np.any(self[index] != value):
            cure = "Have initial return floats, or round on purpose with .astype(int)."
            raise TypeError(f"Particles of type {self.dtype} cannot hold these values. {cure}")

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(Whole)


def private(value: Any) -> Any:
    """A copy of anything that may be edited. As in Python, what has a hash counts as fixed."""
    if type(value) is Array and not value.dtype.hasobject:
        return value.copy()
    try:
        hash(value)
    except TypeError:
        return deepcopy(value)
    return value


def is_rowwise(callback: Any) -> bool:
    return isinstance(callback.func if isinstance(callback, Move) else callback, rowwise)


def by_run(work: Callable, callback: Any, *clouds: Any) -> Array:
    """work(*rows) for each replicate's own rows, or for all at once if the callback is rowwise."""
    if not is_rowwise(callback):
        return np.array([work(*rows).copy() for rows in zip(*clouds, strict=True)])
    answer = work(*(x.reshape(-1, *x.shape[2:]) for x in clouds))
    return answer.reshape(clouds[0].shape[:2] + answer.shape[1:])


def where(callback: Any, t: int | None) -> str:
    """Name a callback, and the step at which it ran, for an error message."""
    name = getattr(callback.func if isinstance(callback, partial) else callback, "__name__", None)
    return f"{name or callback}" + ("" if t is None else f" at step {t}")


def call(callback: Callable, t: int | None, *arguments: Any) -> Array:
    """Call the user's function. If it fails, its traceback gains the step and the data."""
    try:
        returned = callback(*arguments)
    except Exception as error:
        hints = [hint for sign, hint in HINTS.items() if re.search(sign, str(error))]
        error.add_note(" ".join([f"Raised by {where(callback, t)}.", *hints]))
        raise
    if type(returned) is Array:
        return returned
    if returned is None:
        raise TypeError(f"{where(callback, t)} returned None. Is its `return` missing?")
    if isinstance(returned, tuple):
        cure = "Return one array, a row per particle; np.column_stack puts columns side by side."
        raise TypeError(f"{where(callback, t)} returned a tuple. {cure}")
    if np.ma.is_masked(returned):
        raise ValueError(f"{where(callback, t)} returned masked values. Fill them with .filled().")
    return np.asarray(returned)


def rows(callback: Callable, t: int | None, given: Any, *arguments: Any) -> Array:
    """Call a function of the particles, or of their number, that must return a row for each."""
    values = call(callback, t, given, *arguments)
    if values.shape[:1] != (n := given if isinstance(given, int) else len(given),):
        cure = f"Return one row for each of the {n} particles: shape ({n},), or ({n}, d)."
        raise ValueError(f"{where(callback, t)} returned shape {values.shape}. {cure}")
    return values


def states(sampler: Callable, t: int, old: Array, rng: Any) -> Array:
    """A new particle for each old one. At time 0, only their number matters."""
    if t == 0:
        x = rows(sampler, t, len(old), rng).copy()
    else:
        kind = old.dtype.kind  # resampled objects are one and the same, until each is copied
        lent: Any = np.frompyfunc(deepcopy, 1, 1)(old) if kind == "O" else old.copy()
        x = call(sampler, t, lent.view(Whole) if kind in "iub" else lent, rng)
        if x.shape != old.shape:
            cure = "Keep the shape, for instance by drawing noise with size=x.shape."
            raise ValueError(f"{where(sampler, t)} turned shape {old.shape} into {x.shape}. {cure}")
    if x.dtype.kind == "f" and (most := x.item(x.argmax())) != most:
        cure = "Look for the log or root of a negative number, or a missing action or parameter."
        raise ValueError(f"{where(sampler, t)} returned NaN. {cure}")
    return np.ascontiguousarray(x) if x.base is None else x.copy()  # a buffer may be reused


def log_potential(g: Callable, t: int, old: Any, x: Array) -> Array:
    """One log-weight per particle: finite, or -inf for an impossible particle."""
    log_g, n = call(g, t, old if t else None, x.view()), len(x)  # a view is safe to reshape
    if log_g.shape != (n,) and log_g.shape != (n, 1) and not n == log_g.size == 1:
        cure = f"Give ({n},), one number per particle; add independent sensors with .sum(axis=1)."
        raise ValueError(f"{where(g, t)} returned shape {log_g.shape}. {cure}")
    if log_g.dtype.kind not in "fiu":
        cure = "For a yes-or-no likelihood write np.where(possible, 0.0, -np.inf)."
        raise TypeError(f"{where(g, t)} returned {log_g.dtype} values, not logarithms. {cure}")
    if not log_g.item(i := log_g.argmax()) < np.inf:
        cure = "Return a finite number, or -np.inf where the particle is impossible."
        raise ValueError(f"{where(g, t)} returned {log_g.item(i)} for the particle {x[i]}. {cure}")
    return log_g if log_g.ndim == 1 else log_g.ravel()
