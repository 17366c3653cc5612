"""The workloads that pfcore and its peers all run. Each library has a file beside this one."""

import json
import sys
import time

import numpy as np

MODELS = ["level", "volatility", "tracking"]
POLICIES = {"multinomial": None, "systematic": 0.5}  # the scheme, and its ESS threshold
SIZES = [(1000, 100), (200, 1000), (1, 100), (1, 1000), (1, 10**4), (1, 10**5), (1, 10**6)]

# Position and velocity in the plane. The log-likelihoods leave out their constants.
MOVE = np.eye(4) + np.eye(4, k=2)
KICK = np.array([0.3, 0.3, 0.2, 0.2])


def observations(model, n):
    """100 simulated steps, or 20 for a million particles."""
    rng, steps = np.random.default_rng(2027), 100 if n < 10**6 else 20
    if model == "level":
        return rng.normal(0, 1, steps).cumsum() + rng.normal(0, 3, steps)
    x, ys = np.zeros(4), []
    for _ in range(steps):
        if model == "volatility":
            x = 0.95 * x + rng.normal(0, 0.3)
            ys.append(rng.normal(0, np.exp(x[0] / 2)))
        else:
            x = MOVE @ x + KICK * rng.normal(size=4)
            ys.append(x[:2] + rng.normal(0, 2, 2))
    return np.array(ys)


def callbacks(model, xp=np):
    """The state's shape, the move given standard normal noise z, and the log-likelihood.

    The initial law is standard normal. xp is numpy or jax.numpy.
    """
    if model == "level":
        return (), lambda x, z: x + z, lambda y, x: (y - x) ** 2 / -18
    if model == "volatility":
        return (), lambda x, z: 0.95 * x + 0.3 * z, lambda y, x: -0.5 * (x + y * y * xp.exp(-x))
    return (
        (4,),
        lambda x, z: x @ MOVE.T + KICK * z,
        lambda y, x: ((y[0] - x[..., 0]) ** 2 + (y[1] - x[..., 1]) ** 2) / -8,
    )


def best_time(work):
    """The quickest of up to ten calls, as many as fit in a third of a second."""
    times = []
    while sum(times) < 1 / 3 and len(times) < 10:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def serve(prepare):
    """For each case on standard input, print the time and the log evidences.

    prepare(model, scheme, replicates, n) returns a function that does the work. Its first call,
    which may compile, is not timed.
    """
    case = None
    for line in sys.stdin:
        if line != case:
            case, work = line, prepare(*json.loads(line))
            answer = np.ravel(work()).tolist()
        print(json.dumps([best_time(work), answer]), flush=True)
