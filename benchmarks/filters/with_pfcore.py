"""pfcore, with the model declared rowwise. With the argument `undeclared` it is not, and its
sampler draws twice: half of the noise's variance each time."""

import sys

import cases

import pfcore as pf

DECLARED = sys.argv[1:] != ["undeclared"]


def build(name, n):
    shape, move, log_likelihood = cases.callbacks(name)

    def once(x, rng):
        return move(x, rng.standard_normal(x.shape))

    def twice(x, rng):
        return move(x, (rng.standard_normal(x.shape) + rng.standard_normal(x.shape)) * 0.5**0.5)

    model = pf.Model(
        initial=lambda n, rng: rng.standard_normal((n, *shape)),
        transition=once if DECLARED else twice,
        log_likelihood=log_likelihood,
        rowwise=DECLARED,
    )
    return model, cases.observations(name, n)


def prepare(name, scheme, replicates, n):
    model, ys = build(name, n)
    options = {"resampling": scheme, "ess_below": cases.POLICIES[scheme]}
    options["replicates"] = replicates if replicates > 1 else None
    return lambda: pf.run(pf.bootstrap(model, ys), n, rng=0, **options).log_evidence[..., -1]


if __name__ == "__main__":
    cases.serve(prepare)
