"""Filter one observation at a time, for when the next action depends on the current belief."""

from collections.abc import Callable
from typing import Any

from pfcore import checks
from pfcore.cloud import Cloud
from pfcore.feynman_kac import FeynmanKac
from pfcore.model import Model, bootstrap
from pfcore.step import Settings, Step, advance

_NO_ACTION: Any = object()


class OnlineFilter:
    """The bootstrap filter, fed by hand. It takes the keywords of pfcore.steps.

    The first update is time 0 and takes no action. An update that fails changes nothing.
    For a variant, pass the function that builds it from (model, observations, actions).
    """

    def __init__(
        self,
        model: Model,
        n_particles: int,
        *,
        rng: Any = None,
        replicates: int | None = None,
        resampling: str = "multinomial",
        ess_below: float | None = None,
        on_zero: str = "raise",
        build: Callable[..., FeynmanKac] = bootstrap,
    ) -> None:
        shape: tuple[int, ...] = (checks.count("n_particles", n_particles),)
        if replicates is not None:
            shape = (checks.count("replicates", replicates), *shape)
            checks.count("replicates × n_particles", shape[0] * shape[1])
        fk = build(model, [None], None)
        if fk.looks_ahead:
            raise ValueError(
                "The auxiliary filter needs the next observation, so it cannot run online."
            )
        self.model, self._build = model, build
        self.last: Step | None = None
        self._settings = Settings(shape, resampling, ess_below, on_zero, fk.shared_draws)
        (self._rng,) = checks.generators(rng, 1)

    def update(self, observation: Any, action: Any = _NO_ACTION) -> Step:
        """Move under the action, then take in the observation (None if there is none)."""
        actions = None if action is _NO_ACTION else [action]
        if self.last is None and actions:
            raise ValueError(
                "The first update is time 0, which no action drives. "
                "To act before observing anything, call update(None) first."
            )
        ys = [observation] if self.last is None else [None, observation]
        *_, stage = self._build(self.model, ys, actions).stages()
        saved = self._rng.bit_generator.state
        try:
            self.last = advance(self.last, *stage, self._settings, self._rng)
        except BaseException:
            self._rng.bit_generator.state = saved
            raise
        return self.last

    @property
    def belief(self) -> Cloud:
        """The weighted cloud after the latest update."""
        if self.last is None:
            raise ValueError("There is no belief yet. For the prior, call update(None).")
        return self.last.weighted
