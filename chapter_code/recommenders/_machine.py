"""The factorization machine: a linear model plus a factorized weight for each pair of features."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.compiled import njit
from .._core.interrupts import portions
from .._core.lanes import LANES, add_product, in_every_lane, load, store, sum_lanes
from .._core.memory import padded
from .._core.types import Indices, Matrix, Seed, Vector
from .._core.validation import as_floats, as_rows, check_count, check_positive, check_same_length
from ._stopping import descend_and_stop

AT_ONCE = LANES // 2  # factors, as they are of double precision


class Machine(NamedTuple):
    bias: Vector  # one number, in an array so that a step can change it
    w: Vector  # D
    V: Matrix  # D x k


def machine_output(X: sparse.csr_array, bias: Any, w: Vector, V: Matrix) -> Vector:
    """The prediction for each row of X, in time linear in its non-zeros."""
    pairs = (X @ V) ** 2 - X**2 @ V**2  # N x k: the square of the sum, less the sum of the squares
    return bias + X @ w + pairs.sum(axis=1) / 2


def machine_predict(X: sparse.csr_array, bias: Any, w: Vector, V: Matrix) -> Vector:
    """The prediction for each row of X, in time linear in its non-zeros."""
    w, V = as_floats("w", w, ndim=1), as_floats("V", V, ndim=2)
    check_same_length(w=w, V=V)
    # A csr_array, because for SciPy's older csr_matrix, X**2 would be a matrix product.
    X = sparse.csr_array(X if sparse.issparse(X) else as_rows("X", X))
    as_floats("X", X.data)
    if X.ndim != 2 or X.shape[1] != len(w):
        raise ValueError(f"X needs a column for each of {len(w)} weights, but has shape {X.shape}")
    if (bias := as_floats("bias", bias)).size != 1:
        raise ValueError(f"bias must be one number, but has shape {bias.shape}")
    return machine_output(X, bias.item(), w, V)


@njit(cache=True)
def machine_epoch(
    model: Machine,
    starts: Indices,
    columns: Indices,
    values: Vector,
    y: Vector,
    rate: float,
    penalty: float,
) -> None:
    """One step on each row. A row's non-zeros are its stretch of `columns` and `values`.

    The width of V is a multiple of AT_ONCE.
    """
    bias, w, V = model
    total, keep, zero = np.empty((1, V.shape[1])), 1 - rate * penalty, in_every_lane(0.0, AT_ONCE)
    for row in range(len(y)):
        entries, error, pairs = range(starts[row], starts[row + 1]), y[row] - bias[0], zero
        for entry in entries:
            error -= values[entry] * w[columns[entry]]
        for f in range(0, V.shape[1], AT_ONCE):
            sums = zero
            for entry in entries:
                x, v = in_every_lane(values[entry], AT_ONCE), load(V, columns[entry], f, AT_ONCE)
                pairs = add_product(pairs, add_product(zero, x, v), sums)  # with each earlier entry
                sums = add_product(sums, x, v)
            store(total, 0, f, sums)

        step = rate * (error - sum_lanes(pairs))
        bias[0] += step / 10  # every row moves the bias, so it takes smaller steps
        for entry in entries:
            j, pull = columns[entry], step * values[entry]
            w[j] = keep * w[j] + pull
            kept = in_every_lane(keep - pull * values[entry], AT_ONCE)
            for f in range(0, V.shape[1], AT_ONCE):
                change = add_product(zero, in_every_lane(pull, AT_ONCE), load(total, 0, f, AT_ONCE))
                store(V, j, f, add_product(change, kept, load(V, j, f, AT_ONCE)))


class FactorizationMachine(RegressorMixin, BaseEstimator):
    """A regressor with y = b + sum_j w_j x_j + sum_{j<l} (v_j . v_l) x_j x_l. X may be sparse.

    For training, y is standardized, each column is divided by its largest size, and steps shrink if
    the rows are long. So the defaults suit any units.

    Parameters
    ----------
    n_factors
        The length of each feature's vector. With 0, the model is linear.
    n_epochs
        Passes over the rows. With None, a tenth of them is set aside to find the best number, up to
        200, and the model is then trained again on all.
    learning_rate, penalty
        The size of a step, and what large parameters cost.
    random_state
        Draws the first factors and the order of the rows.

    Attributes
    ----------
    intercept_, coef_, factors_
        b, w, and the vectors v as rows, in the units of the data.
    n_epochs_
        The passes made.

    Examples
    --------
    >>> X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]] * 20, [1, -1, -1, 1] * 20
    >>> FactorizationMachine(random_state=0).fit(X, y).predict(X[:4]).round().tolist()
    [1.0, -1.0, -1.0, 1.0]

    References
    ----------
    Rendle, "Factorization machines" (2010).
    """

    def __init__(
        self,
        n_factors: int = 16,
        n_epochs: int | None = None,
        learning_rate: float = 0.005,
        penalty: float = 0.04,
        random_state: Seed = None,
    ) -> None:
        self.n_factors = n_factors
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.penalty = penalty
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Lower the squared error by stochastic gradient descent."""
        check_count("n_factors", self.n_factors, least=0)
        check_positive("learning_rate", self.learning_rate)
        check_positive("penalty", self.penalty, or_zero=True)
        if self.n_epochs is not None:
            check_count("n_epochs", self.n_epochs)
        given, targets = validate_data(self, X, y, accept_sparse="csr", dtype=float, y_numeric=True)
        rng = np.random.default_rng(self.random_state)
        order = rng.permutation(len(targets))
        rows, mean, unit = as_csr(given)[order], targets.mean(), targets.std() or 1.0
        z, size = (targets[order] - mean) / unit, abs(rows).max(axis=0).toarray().ravel()
        size[size == 0] = 1
        rows.data /= size[rows.indices]

        def descend(part: slice) -> Iterator[Machine]:
            return self._descend(rng, rows[part], z[part])

        def mse(model: Machine, part: slice) -> float:
            return np.mean((machine_output(rows[part], *model) - z[part]) ** 2)

        (bias, w, V), self.n_epochs_, _ = descend_and_stop(
            descend, mse, len(z), self.n_epochs, fallback=20, label="Factorization machine"
        )
        self.intercept_, self.coef_ = mean + unit * bias[0], unit * w / size
        self.factors_ = np.sqrt(unit) * V / size[:, None]
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """The prediction for each row."""
        check_is_fitted(self)
        rows = as_csr(validate_data(self, X, accept_sparse="csr", dtype=float, reset=False))
        return machine_predict(rows, self.intercept_, self.coef_, self.factors_)

    def _descend(
        self, rng: np.random.Generator, X: sparse.csr_array, z: Vector
    ) -> Iterator[Machine]:
        """The model at the start, and after each epoch."""
        # A row with many large entries would make too large a step, so steps shrink by this much.
        longest = max(1, (X**2).sum(axis=1).max() / 5)
        V = rng.uniform(-0.05, 0.05, (X.shape[1], self.n_factors)) / longest
        # A feature that no row has is never updated, so its factors start at 0, not at random.
        V[np.bincount(X.indices, minlength=len(V)) == 0] = 0
        model = Machine(np.zeros(1), np.zeros(len(V)), padded(V, float, AT_ONCE))
        rate = self.learning_rate / longest
        while np.isfinite(model.bias[0]):
            yield model._replace(V=model.V[:, : self.n_factors])
            for rows in portions(len(z), X.nnz / len(z) * (50 + 6 * self.n_factors)):
                starts = X.indptr[rows.start : rows.stop + 1]
                machine_epoch(model, starts, X.indices, X.data, z[rows], rate, float(self.penalty))
        raise ValueError(f"Training overflowed. Lower learning_rate from {self.learning_rate}.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def as_csr(X: Any) -> sparse.csr_array:
    """A copy with each cell stored once, and no stored zeros."""
    rows = sparse.csr_array(X, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows
