"""Gaussian laws, each held as a mean and a root L of its covariance L Lᵀ.

The textbook's formulas subtract covariances, and so lose a sharp sensor beside a vague prior.
Roots are only ever rotated, which loses almost nothing and cannot make a variance negative.
Leading axes of any argument are a batch.
"""

import numpy as np

Array = np.ndarray


def times(A: Array, x: Array) -> Array:
    """Matrix times vector."""
    if x.shape[-1] == 1:  # several times quicker than a product of tiny matrices
        return A[..., 0] * x
    return x @ A.T if A.ndim == 2 else np.einsum("...ij,...j->...i", A, x)


def product(A: Array, B: Array) -> Array:
    """Matrix times matrix."""
    return A * B if A.shape[-1] == 1 else A @ B


def _is_diagonal(C: Array) -> bool:
    return bool(np.count_nonzero(C) == np.count_nonzero(C.diagonal(0, -2, -1)))


def is_covariance(C: Array) -> bool:
    variances = C.diagonal(0, -2, -1)
    if _is_diagonal(C):
        return bool((variances >= 0).all())
    sd = np.sqrt(abs(variances) + (variances == 0))[..., None]
    scaled = C / (sd * sd.mT)  # so that a huge variance cannot hide a negative one
    return bool(abs(scaled - scaled.mT).max() < 1e-10 and np.linalg.eigvalsh(scaled).min() > -1e-10)


def square_root(covariance: Array) -> Array:
    """L with L Lᵀ = covariance, even if some coordinates have no noise or very different units."""
    if _is_diagonal(covariance):
        return np.sqrt(covariance)
    sd = np.sqrt(np.maximum(covariance.diagonal(0, -2, -1), 0))[..., None]
    values, vectors = np.linalg.eigh(covariance / np.where(sd * sd.mT > 0, sd * sd.mT, 1))
    values = np.where(values > 1e-15 * values[..., -1:], values, 0)  # the rest are rounded zeros
    return sd * (vectors * np.sqrt(values)[..., None, :] @ vectors.mT)


def triangle(rows: list[list[Array]]) -> Array:
    """The lower-triangular L with L Lᵀ = M Mᵀ, for M given in blocks, as to np.block.

    Givens rotations fold each row into its first column. They are all taken at once by running
    sums, with the batch last: LAPACK's QR is far slower on many tiny matrices, and less accurate
    when their scales differ.
    """
    batch = np.broadcast_shapes(*(block.shape[:-2] for row in rows for block in row))
    height, width = sum(row[0].shape[-2] for row in rows), sum(b.shape[-1] for b in rows[0])
    M, top = np.zeros((height, max(width, height), *batch[::-1])), 0
    for row in rows:
        left, bottom = 0, top + row[0].shape[-2]
        for block in row:
            M[top:bottom, left : left + block.shape[-1]].T[...] = block.mT
            left += block.shape[-1]
        top = bottom
    for i in range(height):
        rest = M[i:, i:]
        f = rest[0] / (abs(rest[0]).max(axis=0) + 1e-300)
        f[0] += np.copysign(1e-140, f[0])  # gives a row that starts with zeros a direction
        lengths = np.sqrt(_running(f * f))
        folded = _running((rest * f).swapaxes(0, 1)).swapaxes(0, 1) / lengths
        rest[1:, 1:] = (lengths[:-1] * rest[1:, 1:] - f[1:] * folded[1:, :-1]) / lengths[1:]
        rest[:, 0], rest[0, 1:] = folded[:, -1], 0
    return M[:, :height].T.mT


def _running(terms: Array) -> Array:
    """np.cumsum(terms, axis=0), which is slow when that axis is short and the others are long."""
    if terms.size < 200 * len(terms):
        return terms.cumsum(axis=0)
    for j in range(1, len(terms)):
        terms[j] += terms[j - 1]
    return terms


def whiten(L: Array, x: Array) -> Array:
    """L⁻¹ x for a lower-triangular L, by forward substitution."""
    if L.shape[-1] == 1:
        return x / L[..., 0]
    z: Array = np.zeros(np.broadcast_shapes(L.shape[:-1], x.shape))
    for i in range(L.shape[-1]):
        known = np.einsum("...j,...j", L[..., i, :i], z[..., :i]) if i else 0
        z[..., i] = (x[..., i] - known) / L[..., i, i]
    return z


def log_density(z: Array, L: Array) -> Array:
    """The log-density of Normal(0, L Lᵀ) at L z, for a triangular L."""
    volume = np.log(np.sqrt(2 * np.pi) * L.diagonal(0, -2, -1)).sum(axis=-1)
    return -0.5 * np.einsum("...i,...i", z, z) - volume


def predict(m: Array, L: Array, A: Array, noise: Array) -> tuple[Array, Array]:
    """The law of A X + noise · Z, for X ~ Normal(m, L Lᵀ) and a standard normal Z."""
    return times(A, m), triangle([[product(A, L), noise]])


def condition(
    m: Array, L: Array, surprise: Array, H: Array, noise: Array
) -> tuple[Array, Array, Array]:
    """The law of X given H (X − m) + noise · Z = surprise, and the log-density of that value."""
    p, zeros = H.shape[-2], np.zeros((L.shape[-2], noise.shape[-1]))
    joint = triangle([[noise, product(H, L)], [zeros, L]])  # of the reading, and then X
    z = whiten(joint[..., :p, :p], surprise)
    return m + times(joint[..., p:, :p], z), joint[..., p:, p:], log_density(z, joint[..., :p, :p])
