"""What all recommenders share: ids, cold starts, and turning scores into a list."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._core.threads import one_thread
from .._core.types import Indices, Vector
from .._core.validation import check_count
from ._ratings import Ratings, checked_ratings, look_up


class Recommender(BaseEstimator):
    """A subclass supplies `_learn` and `_score_newcomer`, in numbered ids and standard ratings."""

    _predicts_ratings = True  # otherwise a score is a share, from 0 to 1

    def _learn(self, data: Ratings) -> None:
        raise NotImplementedError

    def _score_newcomer(self, items: Indices, z: Vector) -> Vector:
        """The score of every item, for someone who gave `items` the ratings `z`."""
        raise NotImplementedError

    def _score_user(self, user: int) -> Vector:
        return self._score_newcomer(*self._data.of_user(user))

    def _score_pairs(self, users: Indices, items: Indices) -> Vector:
        scores = np.empty(len(users))
        for user, rows in pd.Series(users).groupby(users).indices.items():
            scores[rows] = self._score_user(user)[items[rows]]
        return scores

    def _unrated_items(self) -> Iterable[Any]:
        """Items that the model can score even if nobody has rated them."""
        return ()

    def fit(self, ratings: pd.DataFrame) -> Self:
        """Learn from a DataFrame with the columns user, item and rating."""
        return self._fit(Ratings(ratings, self._unrated_items()))

    def _fit(self, data: Ratings) -> Self:
        self.__dict__.pop("items_", None)  # if this fails, no half-new model is left in use
        self._data, self._like = data, data.like_from(getattr(self, "like", None))
        likes = data.item[self._is_like(data.z)]
        self._popularity = np.bincount(likes, minlength=len(data.items)) / len(data.users)
        with one_thread():
            self._learn(data)
        self.items_ = data.items
        return self

    def predict(self, users: Iterable[Hashable], items: Iterable[Hashable]) -> Vector:
        """For each user and the item beside it, the predicted rating, within the scale.

        If one of the two is unknown, that is the mean rating plus the other's bias. `Popularity`
        and `DenoisingAutoencoder` predict no ratings: they give their scores, for an unknown user
        the item's popularity, and for an unknown item 0.
        """
        check_is_fitted(self, "items_")
        data = self._data
        user, item = look_up("user", users, data.users), look_up("item", items, data.items)
        if len(user) != len(item):
            raise ValueError(f"There are {len(user)} users for {len(item)} items; give pairs")
        if self._predicts_ratings:  # the number -1, for an unknown id, picks the 0 at the end
            scores = np.r_[data.biases[0], 0][user] + np.r_[data.biases[1], 0][item]
        else:
            scores = np.r_[self._popularity, 0][item]
        known = (user >= 0) & (item >= 0)
        scores[known] = self._score_pairs(user[known], item[known])
        return self._on_scale(scores)

    def recommend(self, user: Hashable, n: int = 10) -> pd.DataFrame:
        """The n best items that the user has not rated, or fewer if no more are left.

        Of two equal scores, the more popular item comes first. An unknown user gets the most
        popular items, each scored by the share of users who like it, with `cold_start` true.
        """
        check_is_fitted(self, "items_")
        (number,) = look_up("user", [user], self._data.users)
        return self._list(*self._scores_and_rated(number), n)

    def recommend_for(
        self, ratings: pd.DataFrame | pd.Series | Mapping[Any, float], n: int = 10
    ) -> pd.DataFrame:
        """The same for a newcomer, from {item: rating} or a DataFrame of item and rating.

        The model does not change. Items that it does not know are left out, with a warning.
        """
        check_is_fitted(self, "items_")
        if isinstance(ratings, Mapping | pd.Series):
            ratings = pd.DataFrame(list(ratings.items()), columns=["item", "rating"], dtype=object)
        stars, data = checked_ratings(ratings, ("item", "rating")), self._data
        if "user" in ratings and ratings["user"].nunique() > 1:
            raise ValueError("recommend_for takes the ratings of one user, but these have several")
        if (twice := ratings["item"].duplicated()).any():
            raise ValueError(f"Item {ratings['item'][twice].iloc[0]} is rated twice")
        if ((stars < data.low) | (stars > data.high)).any():
            scale = f"from {data.low:g} to {data.high:g}"
            warnings.warn(f"A rating is off the model's scale, which runs {scale}", stacklevel=2)
        items = look_up("item", ratings["item"].tolist(), data.items)
        if not (known := items >= 0).all():
            unknown = ratings["item"][~known].tolist()
            warnings.warn(f"Leaving out {len(unknown)} unknown items: {unknown[:5]}", stacklevel=2)
        items, z = items[known], data.standardize(stars[known])
        return self._list(self._score_newcomer(items, z) if len(items) else None, items, n)

    def _scores_and_rated(self, user: int) -> tuple[Vector | None, Indices]:
        if user < 0:
            return None, np.arange(0)
        return self._score_user(user), self._data.of_user(user)[0]

    def _best(self, scores: Vector | None, rated: Indices, n: int) -> Indices:
        """The numbers of the n best unrated items. With no scores, popularity decides."""
        key = (self._popularity if scores is None else scores).round(9)  # no ties by rounding
        unrated = np.delete(np.arange(len(key)), rated)
        if len(unrated) > n:  # only the best n need sorting, and any that tie with them
            unrated = unrated[key[unrated] >= np.partition(key[unrated], -n)[-n]]
        return unrated[np.lexsort((-self._popularity[unrated], -key[unrated]))[:n]]

    def _list(self, scores: Vector | None, rated: Indices, n: int) -> pd.DataFrame:
        check_count("n", n)
        best = self._best(scores, rated, n)
        shown = self._popularity[best] if scores is None else self._on_scale(scores[best])
        return pd.DataFrame(
            {"item": self.items_[best], "score": shown, "cold_start": scores is None}
        )

    def _on_scale(self, scores: Vector) -> Vector:
        data = self._data
        if not self._predicts_ratings:
            return scores
        return np.clip(data.mean + data.unit * scores, data.low, data.high)

    def _is_like(self, z: Vector) -> Vector:
        return z >= self._data.standardize(self._like)
