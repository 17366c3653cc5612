import numpy as np

import pfcore as pf

SCHEMES = ["multinomial", "stratified", "systematic", "residual"]


def assert_mean(samples, expected, errors=5):
    """The mean over the first axis is within so many standard errors of what was expected."""
    samples, expected = np.asarray(samples, float), np.asarray(expected, float)
    error = samples.std(axis=0, ddof=1) / np.sqrt(len(samples))
    gap = np.abs(samples.mean(axis=0) - expected)
    assert (gap <= errors * error + 1e-9).all(), f"off by {gap}, with standard error {error}"


def assert_unbiased(result, log_evidence, mean):
    """E[Ẑ] = Z and E[Ẑ · estimate] = Z · mean hold exactly at every N, so any bias is a fault."""
    ratio = np.exp(result.log_evidence - np.asarray(log_evidence, float))
    assert_mean(ratio, 1)
    # One huge Ẑ widens the standard error as much as it moves the mean, and so would pass.
    error = ratio.std(axis=0) / np.sqrt(len(ratio))
    assert (error < 0.1).all(), f"a standard error of {error} is too wide to show anything"
    gaps = result.estimate - np.asarray(mean, float)
    assert_mean(ratio.reshape(ratio.shape + (1,) * (gaps.ndim - 2)) * gaps, 0)


def fixed(particles, *log_likelihoods):
    """Particles that never move, given the listed log-likelihoods (or None) slot by slot."""
    model = pf.Model(
        initial=lambda n, rng: np.resize(particles, n),
        transition=lambda x, rng: x,
        log_likelihood=lambda t, x: np.resize(log_likelihoods[t], len(x)),
    )
    return pf.bootstrap(model, [None if g is None else t for t, g in enumerate(log_likelihoods)])


def walk(**changes):
    """A Gaussian random walk, with any of its functions replaced."""
    parts = {
        "initial": lambda n, rng: rng.normal(size=n),
        "transition": lambda x, rng: x + rng.normal(size=x.shape),
        "log_likelihood": lambda y, x: -0.5 * (y - x) ** 2,
    }
    return pf.Model(**{**parts, **changes})
