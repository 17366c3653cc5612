"""Time pfcore beside its peers, each in its own environment, one at a time and case by case."""

import contextlib
import itertools
import json
import subprocess
import sys
from pathlib import Path

import cases
import numpy as np

ROUNDS = 3  # the libraries take turns, so that a slow spell of the machine falls on them all
ISOLATED = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", sys.executable]
PARTICLES = [*ISOLATED, "--with", "particles==0.4", "--with", "numpy<2", "python"]
LIBRARIES = {
    "pfcore": [sys.executable, "with_pfcore.py"],
    "undeclared": [sys.executable, "with_pfcore.py", "undeclared"],
    "floor": [sys.executable, "with_callbacks_alone.py"],
    "particles": [*PARTICLES, "with_particles.py"],
    "smcx": [*ISOLATED, "--with", "smcx==2.1.0", "python", "with_smcx.py"],
    "tuned": [*PARTICLES, "with_particles.py", "tuned"],
}


def agree(ours, theirs):
    """The mean log evidences are within five standard errors."""
    error = np.sqrt((np.var(ours) + np.var(theirs)) / len(ours))
    return abs(np.mean(ours) - np.mean(theirs)) < 5 * error


def main():
    print("| Runs × N | Resampling | Model |", *(f"{name} |" for name in LIBRARIES), end=" ")
    print("ratio | ratio to tuned | undeclared ratio |\n" + "|---" * 3 + "|--:" * 9 + "|")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with contextlib.ExitStack() as stack:
        workers = {
            name: stack.enter_context(subprocess.Popen(words, cwd=Path(__file__).parent, **pipes))
            for name, words in LIBRARIES.items()
        }

        def ask(name, *case):
            print(json.dumps(case), file=workers[name].stdin, flush=True)
            return json.loads(workers[name].stdout.readline())

        for name in workers:  # so that none is still starting up while another is timed
            ask(name, "level", "systematic", 1, 100)
        for (r, n), scheme, model in itertools.product(cases.SIZES, cases.POLICIES, cases.MODELS):
            times, answers = dict.fromkeys(workers, np.inf), {}
            for _, name in itertools.product(range(ROUNDS), workers):
                taken, answers[name] = ask(name, model, scheme, r, n)
                times[name] = min(times[name], taken)
            for peer in ("undeclared", "particles", "smcx", "tuned") if r > 1 else ():
                if not agree(answers["pfcore"], answers[peer]):
                    sys.exit(f"{peer} disagrees with pfcore on {model}, {scheme}, N = {n}")
            small = r == 1 and n <= 1000
            rival = times["particles"] if small else min(times["particles"], times["smcx"])
            row = [f"{r:,} × {n:,}", scheme, model, *(f"{1000 * t:,.1f}" for t in times.values())]
            row += [f"{other / times['pfcore']:.2f}" for other in (rival, times["tuned"])]
            row += [f"{rival / times['undeclared']:.2f}"]
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
