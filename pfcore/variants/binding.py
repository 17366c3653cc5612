"""Fill in the data of a variant's callbacks, keeping any declaration that they are rowwise."""

from collections.abc import Callable
from typing import Any

from pfcore._support.callbacks import Move, is_rowwise, private, rowwise


class Aimed(Move):
    """A sampler that sees the observation: f(x, y, rng), or f(x, y, rng, action)."""

    def __call__(self, given: Any, rng: Any) -> Any:
        y, *action = map(private, self.data)
        return self.func(given, y, rng, *action)


class Guess(Move):
    """A look-ahead, f(y, x) or f(y, x, action), in the form of a potential."""

    def __call__(self, previous: Any, x: Any) -> Any:
        y, *action = map(private, self.data)
        return self.func(y, x, *action)


def made_of(function: Callable, *parts: Callable) -> Callable:
    """A function that only combines these parts is rowwise if they all are."""
    return rowwise(function) if all(map(is_rowwise, parts)) else function
