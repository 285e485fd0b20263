"""OASIS, LEGO and POLA as plain NumPy loops, straight from their equations.

They share no code with the book's versions. The benchmark times them, and the tests compare them.
"""

import numpy as np
from scipy.spatial.distance import cdist


def oasis(X: np.ndarray, y: np.ndarray, C: float, n_triplets: int) -> np.ndarray:
    rng, W = np.random.default_rng(0), np.eye(X.shape[1])
    mates = [np.setdiff1d(np.flatnonzero(y == label), [i]) for i, label in enumerate(y)]
    strangers = {label: np.flatnonzero(y != label) for label in set(y)}
    for _ in range(n_triplets):
        i = rng.integers(len(X))
        near, far = (rows[rng.integers(len(rows))] for rows in (mates[i], strangers[y[i]]))
        x, d = X[i], X[near] - X[far]
        loss, reach = 1 - x @ W @ d, (x @ x) * (d @ d)
        if loss > 0 and reach > 0:
            W += np.outer(min(C, loss / reach) * x, d)
    return W.T @ W


def lego(X: np.ndarray, y: np.ndarray, eta: float, n_pairs: int) -> np.ndarray:
    squared, same = cdist(X, X, "sqeuclidean"), y[:, None] == y
    near = np.percentile(squared[same & ~np.eye(len(X), dtype=bool)], 5)
    far = np.percentile(squared[~same], 95)
    A = np.eye(X.shape[1])
    for i, j in np.random.default_rng(0).integers(len(X), size=(n_pairs, 2)):
        z, target = X[i] - X[j], near if same[i, j] else far
        Az = A @ z
        if (h := z @ Az) > 0:
            a = eta * target * h - 1
            error = (a + np.sqrt(a**2 + 4 * eta * h**2)) / (2 * eta * h) - target
            A -= eta * error / (1 + eta * error * h) * np.outer(Az, Az)
    return A


def pola(X: np.ndarray, y: np.ndarray, n_pairs: int) -> np.ndarray:
    A, b = np.zeros((X.shape[1], X.shape[1])), 1.0
    for i, j in np.random.default_rng(0).integers(len(X), size=(n_pairs, 2)):
        z, sign = X[i] - X[j], 1 if y[i] == y[j] else -1
        if i != j and (loss := sign * (z @ A @ z - b) + 1) > 0:
            alpha = loss / (1 + (z @ z) ** 2)
            eigenvalues, Q = np.linalg.eigh(A - sign * alpha * np.outer(z, z))
            A, b = (Q * np.maximum(eigenvalues, 0)) @ Q.T, max(1.0, b + sign * alpha)
    return A
