"""Matrix factorization on the known ratings alone, by stochastic gradient descent."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._core.compiled import njit
from .._core.interrupts import portions
from .._core.lanes import LANES, add_product, in_every_lane, load, store, sum_lanes
from .._core.memory import padded, prefetch
from .._core.types import Indices, Matrix, Seed, Vector
from .._core.validation import (
    as_floats,
    as_positions,
    as_rows,
    check_count,
    check_positive,
    check_same_length,
)
from ._content import ridge
from ._ratings import Ratings, fit_biases
from ._recommender import Recommender
from ._stopping import descend_and_stop

AHEAD = 8  # ratings between asking for two vectors and using them


class Factors(NamedTuple):
    """User u is predicted to give item i the rating b[u] + c[i] + P[u] @ Q[i]."""

    b: Vector
    c: Vector
    P: Matrix
    Q: Matrix


@njit(cache=True)
def sgd_epoch(
    P: Matrix, Q: Matrix, users: Indices, items: Indices, left: Vector, rate: Any, penalty: Any
) -> None:
    """Visit each rating once, and nudge two vectors towards what the biases have `left` of it.

    All the numbers have one precision, and the width of P and Q is a multiple of LANES.
    """
    width, zero = P.shape[1], in_every_lane(rate - rate, LANES)
    decay = in_every_lane(-rate * penalty, LANES)
    for row in range(len(left)):
        u, i, soon = users[row], items[row], min(row + AHEAD, len(left) - 1)
        next_p, next_q, sums = users[soon] * width, items[soon] * width, zero
        for f in range(0, width, LANES):
            prefetch(P, next_p + f)
            prefetch(Q, next_q + f)
            sums = add_product(sums, load(P, u, f, LANES), load(Q, i, f, LANES))
        step = in_every_lane(rate * (left[row] - sum_lanes(sums)), LANES)
        for f in range(0, width, LANES):
            p, q = load(P, u, f, LANES), load(Q, i, f, LANES)
            store(P, u, f, add_product(add_product(p, decay, p), step, q))
            store(Q, i, f, add_product(add_product(q, decay, q), step, p))


def factorization_epoch(
    P: ArrayLike,
    Q: ArrayLike,
    users: ArrayLike,
    items: ArrayLike,
    residuals: ArrayLike,
    learning_rate: float,
    penalty: float,
) -> tuple[Matrix, Matrix]:
    """New factors P and Q, after one pass of the loop that `MatrixFactorization` trains with.

    Step n moves the rows `P[users[n]]` and `Q[items[n]]`, so that their dot product comes nearer
    to `residuals[n]`.

    Examples
    --------
    >>> P, Q = factorization_epoch([[1, 0]], [[0, 1]], [0], [0], [2], learning_rate=0.1, penalty=0)
    >>> P.tolist(), Q.tolist()
    ([[1.0, 0.2]], [[0.2, 1.0]])
    """
    new_P = as_rows("P", P)
    width = new_P.shape[1]
    new_P, new_Q = padded(new_P, float), padded(as_rows("Q", Q, width=width), float)
    u, i = as_positions("users", users, len(new_P)), as_positions("items", items, len(new_Q))
    left = as_floats("residuals", residuals, ndim=1)
    check_same_length(users=u, items=i, residuals=left)
    check_positive("learning_rate", learning_rate)
    check_positive("penalty", penalty, or_zero=True)
    for rows in portions(len(left), 100 + 3 * width):
        sgd_epoch(new_P, new_Q, u[rows], i[rows], left[rows], float(learning_rate), float(penalty))
    if not (np.isfinite(new_P).all() and np.isfinite(new_Q).all()):
        raise ValueError(f"The factors overflowed. Lower learning_rate from {learning_rate}.")
    return new_P[:, :width].copy(), new_Q[:, :width].copy()


@njit(cache=True, fastmath=True)
def predict_pairs(model: Factors, users: Indices, items: Indices) -> Vector:
    b, c, P, Q = model
    scores = np.empty(len(users))
    for row in range(len(scores)):
        u, i = users[row], items[row]
        score = b[u] + c[i]
        for f in range(P.shape[1]):
            score += P[u, f] * Q[i, f]
        scores[row] = score
    return scores


def fold_in(model: Factors, items: Indices, z: Vector, penalty: float) -> Vector:
    """Fit a newcomer's bias and factors while the items stand still, and score every item."""
    X = np.column_stack([np.ones(len(items)), model.Q[items]])
    w = ridge(X, z - model.c[items], penalty)
    return w[0] + model.c + model.Q @ w[1:]


class FactorModel(Recommender):
    """A recommender that comes down to `Factors`."""

    _model: Factors

    def _score_user(self, user: int) -> Vector:
        b, c, P, Q = self._model
        return b[user] + c + Q @ P[user]

    def _score_pairs(self, users: Indices, items: Indices) -> Vector:
        return predict_pairs(self._model, users, items)

    def _item_vectors(self) -> Matrix:
        return self._model.Q

    def _score_newcomer(self, items: Indices, z: Vector) -> Vector:
        return fold_in(self._model, items, z, penalty=2 + 0.1 * len(items))


class MatrixFactorization(FactorModel):
    """Predict mean + user's bias + item's bias + (user's factors) . (item's factors).

    The biases are fitted first, and the factors then explain what they leave.

    Parameters
    ----------
    n_factors
        The length of each user's and item's vector. With 0, only the biases are left.
    n_epochs
        Passes over the ratings. With None, a tenth of them is set aside to find the best number,
        up to 200, and the model is then trained again on all.
    learning_rate, penalty
        The size of a step, and what large parameters cost, for standardized ratings.
    random_state
        Draws the first factors and the order of the ratings.

    Attributes
    ----------
    n_epochs_, validation_curve_
        The passes made, and, if they were chosen, the RMSE before the first and after each.
    item_factors_
        One row for each of `items_`.

    Examples
    --------
    >>> import pandas as pd
    >>> ratings = pd.DataFrame({"user": [1, 1, 1, 2], "item": list("abca"), "rating": [3, 1, 5, 3]})
    >>> MatrixFactorization(n_epochs=20, random_state=0).fit(ratings).recommend(2)["item"].tolist()
    ['c', 'b']

    References
    ----------
    Koren, Bell and Volinsky, "Matrix factorization techniques for recommender systems" (2009).
    """

    def __init__(
        self,
        n_factors: int = 64,
        n_epochs: int | None = None,
        learning_rate: float = 0.02,
        penalty: float = 0.1,
        random_state: Seed = None,
    ) -> None:
        self.n_factors = n_factors
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.penalty = penalty
        self.random_state = random_state

    def _learn(self, data: Ratings) -> None:
        check_count("n_factors", self.n_factors, least=0)
        check_positive("learning_rate", self.learning_rate)
        check_positive("penalty", self.penalty, or_zero=True)
        if self.n_epochs is not None:
            check_count("n_epochs", self.n_epochs, least=0)
        rng = np.random.default_rng(self.random_state)
        order = rng.permutation(len(data.z))
        users, items, z = data.user[order], data.item[order], data.z[order]

        def descend(rows: slice) -> Iterator[Factors]:
            return self._descend(rng, users[rows], items[rows], z[rows])

        def rmse(model: Factors, rows: slice) -> float:
            return np.mean((predict_pairs(model, users[rows], items[rows]) - z[rows]) ** 2) ** 0.5

        (b, c, P, Q), self.n_epochs_, curve = descend_and_stop(
            descend, rmse, len(z), self.n_epochs, fallback=0, label="Matrix factorization"
        )
        P, Q = (np.ascontiguousarray(factors[:, : self.n_factors]) for factors in (P, Q))
        self._model = Factors(b, c, P, Q)
        self.validation_curve_ = [data.unit * error for error in curve]
        self.item_factors_ = self._model.Q

    def _descend(
        self, rng: np.random.Generator, users: Indices, items: Indices, z: Vector
    ) -> Iterator[Factors]:
        """The model at the start, when it is little more than biases, and after each epoch.

        Its factors are padded with zeros, which training leaves at zero.
        """
        sizes = len(self._data.users), len(self._data.items)
        # Single precision is plenty for ratings, and twice as fast.
        starts = ((rng.random((n, self.n_factors), np.float32) - 0.5) / 10 for n in sizes)
        P, Q = map(padded, starts)
        # An item that nobody rated is never updated, so its factors start at 0, not at random.
        Q[np.bincount(items, minlength=len(Q)) == 0] = 0
        model = Factors(*fit_biases(users, items, z, *sizes), P, Q)
        left = (z - model.b[users] - model.c[items]).astype(np.float32)
        rate, penalty = np.float32(self.learning_rate), np.float32(self.penalty)
        while np.isfinite(P).all():
            yield model
            for rows in portions(len(left), 100 + 3 * self.n_factors):
                sgd_epoch(P, Q, users[rows], items[rows], left[rows], rate, penalty)
        raise ValueError(f"Training overflowed. Lower learning_rate from {self.learning_rate}.")
