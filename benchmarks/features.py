"""Time each interface and variant against plain `run`, and measure peak memory and start-up."""

import subprocess
import sys
import time
import tracemalloc
from collections import deque
from functools import partial
from timeit import repeat

import nbformat
import numpy as np
from nbclient import NotebookClient

import pfcore as pf
from pfcore import data, models, variants
from pfcore.course.folders import lessons
from pfcore.exact import asymptotic_variance, mse_bound, particle_law
from pfcore.experiments import sweep

RIVER, FLOW = models.nile_level(), data.nile()[1]


def best(work):
    return min(repeat(work, number=1, repeat=3))


def online(n):
    live = pf.OnlineFilter(RIVER, n, rng=0)
    for y in FLOW:
        live.update(y)


def interfaces():
    plain, optimal = pf.bootstrap(RIVER, FLOW), variants.optimal_proposal(RIVER)
    switching = models.Switching(initial=[0.5] * 2, transition=[[0.5] * 2] * 2, regimes=[RIVER] * 2)
    filters = {
        "`run`": plain,
        "guided": variants.guided(RIVER, FLOW, proposal=optimal),
        "auxiliary": variants.auxiliary(
            RIVER, FLOW, lookahead=variants.predictive_likelihood(RIVER)
        ),
        "jittered": variants.jittered(plain, 1),
        "regularised": variants.regularised(plain),
        "Rao-Blackwellised": variants.rao_blackwellised(switching, FLOW),
    }
    works = {name: lambda n, fk=fk: pf.run(fk, n, rng=0) for name, fk in filters.items()}
    works |= {"`steps`": lambda n: deque(pf.steps(plain, n, rng=0), 0), "online": online}
    print("| The Nile, 100 steps | N = 100 | N = 30,000 |\n|---|--:|--:|")
    times = {
        name: np.array([best(lambda n=n, w=w: w(n)) for n in (100, 30_000)])
        for name, w in works.items()
    }
    for name, taken in times.items():
        cells = (
            f"{1000 * t:.0f} ms, {r:.1f}×"
            for t, r in zip(taken, taken / times["`run`"], strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |")


def memory():
    print("\n| N | Steps | Replicates | Time | Peak memory |\n|--:|--:|--:|--:|--:|")
    for n, laps, replicates in [(1000, 1, 100), (10_000, 1, 100), (1000, 10, 100), (1000, 1, 1000)]:
        fk = pf.bootstrap(RIVER, np.tile(FLOW, laps))
        taken = min(
            repeat(lambda fk=fk, n=n, r=replicates: pf.run(fk, n, replicates=r), number=1, repeat=1)
        )
        tracemalloc.start()
        pf.run(fk, n, replicates=replicates)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {n:,} | {len(fk):,} | {replicates:,} | {taken:.2f} s | {peak / 1e6:.1f} MB |")


def others():
    drug, readings = models.three_concentrations()
    flow, fk = drug.exact(readings), pf.bootstrap(RIVER, FLOW)
    works = {
        "`particle_law`, N = 10, fractions": lambda: particle_law(flow, 10, drug.states),
        "`particle_law`, N = 80, floats": lambda: particle_law(flow, 80, drug.states),
        "`sweep`, the Nile, 200 replicates of N = 10, 100, 1,000": lambda: sweep(
            fk, [10, 100, 1000]
        ),
    }
    for module in ("numpy", "pfcore"):
        words = [sys.executable, "-c", f"import {module}"]
        works[f"Start Python and import {module}"] = lambda words=words: subprocess.run(
            words, check=True
        )
    print("\n| Work | Time |\n|---|--:|")
    for name, work in works.items():
        print(f"| {name} | {best(work):.2f} s |")


def long_records():
    rng, patient = np.random.default_rng(0), models.OneCompartment()
    M, G = rng.dirichlet(np.ones(3), 3), rng.dirichlet(np.ones(2), 3).T
    chain = models.FiniteModel(
        states=range(3), initial=M[0], transition=M, sensor=dict(enumerate(G))
    )
    cart, bits = models.cart(), rng.integers(2, size=10_000)

    def dosing(T):
        times = tuple(12.0 * np.arange(T) + rng.random(T))
        return data.Record(times, ((),) * T, tuple(data.Dose(time, 4) for time in times))

    works = {
        "Kalman filter": (1000, lambda T: RIVER.exact(np.resize(FLOW, T))),
        "Kalman smoother": (1000, lambda T: RIVER.smoothed(np.resize(FLOW, T))),
        "Finite filter, arbitrary floats": (1000, lambda T: chain.exact(bits[:T])),
        "Finite smoother": (1000, lambda T: chain.smoothed(bits[:T])),
        "`asymptotic_variance`": (1000, lambda T: asymptotic_variance(chain.exact(bits[:T]), M[0])),
        "`mse_bound`": (1000, lambda T: mse_bound(chain.exact(bits[:T]), M[0])),
        "`particle_law`, N = 10": (100, lambda T: particle_law(chain.exact(bits[:T]), 10, M[0])),
        "Grid filter": (100, lambda T: cart.exact([2.5] * T)),
        "Grid smoother": (100, lambda T: cart.smoothed([2.5] * T)),
        "`schedule`, a dose at each step": (1000, lambda T: patient.schedule(dosing(T))),
        "`OneCompartment.exact`": (20, lambda T: patient.exact(*patient.schedule(dosing(T)))),
    }
    print("\n| Work | Steps | Time | Ten times the steps |\n|---|--:|--:|--:|")
    for name, (T, work) in works.items():
        short, long = (best(partial(work, steps)) for steps in (T, 10 * T))
        print(f"| {name} | {T:,} | {1000 * short:,.0f} ms | {long / short:.1f}× |")


def run_all():
    times = []
    for lesson in lessons():
        start = time.perf_counter()
        NotebookClient(nbformat.read(lesson, 4)).execute()
        times.append(f"{time.perf_counter() - start:.0f}")
    print("\n| Lesson |", *(f"{lesson.name[:2]} |" for lesson in lessons()))
    print("|---" + "|--:" * len(times) + "|\n| Run All (s) |", *(f"{t} |" for t in times))


if __name__ == "__main__":
    for part in (interfaces, memory, others, long_records, run_all):
        part()
