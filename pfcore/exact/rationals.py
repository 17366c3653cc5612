"""Read numbers as exact fractions, in NumPy arrays so that @ and * work as usual."""

import decimal
import math
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

# Where fractions would be long we use these decimals, in which no probability can underflow.
WIDE = decimal.Context(prec=30, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
decimals = np.frompyfunc(lambda value: decimal.Decimal(value.numerator) / value.denominator, 1, 1)


def _fraction(value: Any) -> Fraction:
    """A float means the fraction that was typed: 0.1 is 1/10, and 1/3 is a third."""
    if isinstance(value, np.integer | np.bool_):
        value = int(value)
    if not isinstance(value, float | np.floating):
        return Fraction(value)
    decimal = Fraction(str(value))
    simple = decimal.limit_denominator(10**6)
    return simple if abs(simple - decimal) <= abs(decimal) / 10**14 else decimal


def fractions(name: str, values: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """An array of Fractions, from integers, Fractions, floats or strings such as "3/4"."""
    if getattr(values, "dtype", None) == np.float32:
        values = values.astype(str).astype(float)  # so that 0.1 is still 0.1
    table = np.array(values, dtype=object)
    if shape is not None and table.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, to match the states; got {table.shape}.")
    try:
        return np.vectorize(_fraction, otypes=[object])(table)
    except (TypeError, ValueError, ZeroDivisionError):
        raise ValueError(f"{name} must hold finite numbers, such as 0.75 or '3/4'.") from None


def to_float(value: Fraction) -> float:
    """The nearest float, or an infinity if there is none."""
    if abs(value) > sys.float_info.max:
        return np.inf if value > 0 else -np.inf
    return float(value)


def non_negative(name: str, values: Any, shape: tuple[int, ...]) -> np.ndarray:
    table = fractions(name, values, shape)
    if (table < 0).any():
        raise ValueError(f"{name} holds {table.min()}, but cannot be negative.")
    return table


def probabilities(name: str, values: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A law, or a matrix with a law in each row. Only floating-point rounding is forgiven."""
    table = non_negative(name, values, shape)
    totals = table.sum(axis=-1, keepdims=True)
    rounded = any(isinstance(v, float | np.floating) for v in np.array(values, dtype=object).flat)
    for i, total in enumerate(totals.flat):
        if abs(total - 1) > (1e-6 if rounded else 0):
            which = f"Row {i} of {name}" if table.ndim == 2 else name
            hint = " Each row is the law that follows one state." * (table.ndim == 2)
            raise ValueError(f"{which} sums to {total}, not 1.{hint}")
    return table / totals


def bits(table: np.ndarray) -> int:
    """The length of the longest whole number in the table, once it has a common denominator."""
    denominator = math.lcm(*(value.denominator for value in table.flat))
    return max(denominator, int(table.max() * denominator)).bit_length()


def each(tables: Sequence[Any], work: Callable) -> list:
    """[work(t, table)], leaving None alone and doing a repeated table only once."""
    tables, done = list(tables), {id(None): None}
    for t, table in enumerate(tables):
        if id(table) not in done:
            done[id(table)] = work(t, table)
    return [done[id(table)] for table in tables]
