"""How the result of a run describes itself."""

from typing import Any

import numpy as np


def describe(run: Any) -> str:
    n, many = run.n_particles, run.ess.ndim == 2
    ess, zero = np.atleast_2d(run.ess, run.zero_weight)
    rule = "at every observation"
    if run.ess_below is not None:
        rule = f"when ESS < {run.ess_below:g} N ({run.did_resample.mean():.0%} of steps)"
    last = run.estimate[:, -1].mean(axis=0) if many else run.estimate[-1]
    shown = np.array2string(np.ravel(last), threshold=6, formatter={"all": "{:.5g}".format})
    lowest = f"lowest {ess.min():,.1f}, at step {ess.min(axis=0).argmin()}"
    lines = {
        "resampling": "never" if run.ess_below == 0 else f"{run.resampling}, {rule}",
        "last estimate": (shown if last.ndim else shown[1:-1]) + " (mean)" * many,
        "log evidence": f"{np.median(run.log_evidence[..., -1]):.2f}" + " (median)" * many,
        "ESS": f"median {np.median(ess):,.1f}; {lowest}",
    }
    if (collapsed := (ess < (few := min(5, n**0.5))) & ~zero).any():
        lines["ESS collapsed"] = f"below {few:.2g} {_where(collapsed)}"
    if zero.any():
        cost = "is the convention's 0, and later ones descend from a single particle"
        lines["zero weight"] = f"{_where(zero)}: the estimate there {cost}"
    gains = np.diff(np.maximum(run.log_evidence, -1e300), prepend=0)
    if gains.min() >= 0 < gains.max() < 1 and np.median(ess) > 0.8 * n > 1:
        lines["check"] = "the evidence only crept up: does log_likelihood return a logarithm?"
    title = f"Particle filter: N = {n:,}, {ess.shape[1]:,} step" + "s" * (ess.shape[1] > 1)
    title += f", {len(ess):,} replicates" * many
    return "\n".join([title, *(f"  {name:<15}{text}" for name, text in lines.items())])


def _where(flags: np.ndarray) -> str:
    times = np.flatnonzero(flags.any(axis=0))
    text = "at step" + "s" * (len(times) > 1) + " " + ", ".join(map(str, times[:6]))
    text += f" and {len(times) - 6} more" * (len(times) > 6)
    return text + f", in {flags.any(axis=1).sum():,} of {len(flags):,} runs" * (len(flags) > 1)
