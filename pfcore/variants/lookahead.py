"""The auxiliary filter: select the particles that are likely to suit the *next* observation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from pfcore import checks
from pfcore.cloud import Cloud
from pfcore.feynman_kac import FeynmanKac, Scheme, Selection, copy_by_weight
from pfcore.model import Model, along
from pfcore.observations import timeline
from pfcore.step import weight
from pfcore.variants.proposals import Proposal, guided_along


def auxiliary(
    model: Model,
    observations: Any,
    actions: Any = None,
    *,
    lookahead: Callable,
    proposal: Proposal | None = None,
) -> FeynmanKac:
    """lookahead(y, x), or lookahead(y, x, action), guesses the log-density of y one step after x.

    Any guess gives the right limit, if it is finite wherever y is possible. A guess that is
    narrower than the truth can make the filter far worse than the bootstrap.
    """
    ys, moves = timeline(observations, actions)
    plain = (
        along(model, ys, moves) if proposal is None else guided_along(model, ys, moves, proposal)
    )
    selections = [
        copy_by_weight if y is None else _favouring(lookahead, t, y, action)
        for t, (y, action) in enumerate(zip(ys[1:], moves, strict=True))
    ]
    return replace(plain, selections=[*selections, copy_by_weight], looks_ahead=True)


def _favouring(guess: Callable, t: int, y: Any, action: tuple) -> Selection:
    def lookahead(_: Any, x: np.ndarray) -> np.ndarray:
        return guess(y, x, *action)

    def select(cloud: Cloud, scheme: Scheme, rng: Generator) -> tuple[Cloud, np.ndarray]:
        shape = cloud.weights.shape
        log_favour = checks.log_potential(lookahead, t, None, cloud.rows).reshape(shape)
        hopeless = (cloud.log_weights + log_favour).max(axis=-1, keepdims=True) == -np.inf
        log_favour = np.where(hopeless, 0.0, log_favour)  # then the next step reports the zero
        favoured, log_total = weight(cloud, log_favour)
        ancestors = scheme(favoured.weights, rng)

        # Each copy pays its favour back. These log-weights are left unnormalised, so that the
        # next step's total weight is still an unbiased factor of the evidence.
        copies = Cloud.equally_weighted(cloud.copies(ancestors), shape)
        repayment = log_total[..., None] - np.take_along_axis(log_favour, ancestors, axis=-1)
        weights = weight(copies, repayment)[0].weights
        return Cloud(copies.particles, weights, copies.log_weights + repayment), ancestors

    return select
