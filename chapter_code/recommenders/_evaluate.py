"""One way to judge every recommender."""

import numpy as np
import pandas as pd

from .._core.progress import progress
from .._core.threads import one_thread
from .._core.validation import check_count
from ._ratings import checked_ratings, look_up
from ._recommender import Recommender


def evaluate(
    model: Recommender, ratings: pd.DataFrame, k: int = 10, like: float | None = None
) -> pd.Series:
    """Judge a fitted model on ratings that it has not seen.

    Parameters
    ----------
    k
        The length of each user's list, which is chosen from every item that the model knows.
    like
        The lowest rating that makes an item relevant. By default it is the model's own.

    Returns
    -------
    RMSE
        The root of the mean squared error, or NaN for a model that predicts no ratings.
    NDCG@k
        With the gain 1 for a like, averaged over the users who have one. A liked item that the
        model does not know counts as missed.
    coverage
        The share of the items with a training rating that are on at least one of those lists.
    """
    check_count("k", k)
    stars = checked_ratings(ratings, ("user", "item", "rating"))
    error = model.predict(ratings["user"], ratings["item"]) - stars
    lists, ndcg = lists_and_ndcg(
        model, ratings[stars >= (model._like if like is None else like)], k
    )
    rated = model.items_[np.unique(model._data.item)]
    return pd.Series(
        {
            "RMSE": np.sqrt(np.mean(error**2)) if model._predicts_ratings else np.nan,
            f"NDCG@{k}": ndcg.mean(),
            "coverage": rated.isin(lists.explode()).mean(),
        }
    )


def lists_and_ndcg(model: Recommender, likes: pd.DataFrame, k: int) -> tuple[pd.Series, pd.Series]:
    """For each user in `likes`: their list, and its NDCG."""
    if likes.empty:
        raise ValueError("ratings holds no like, so NDCG is undefined")
    liked = likes.groupby("user", sort=False, observed=True)["item"].apply(list).map(set)
    numbers, ids = look_up("user", liked.index, model._data.users), model.items_.to_numpy()
    lists, ndcg = [], []
    with one_thread():
        for user, items in progress(zip(numbers, liked, strict=True), "Making lists", len(liked)):
            lists.append(ids[model._best(*model._scores_and_rated(user), k)].tolist())
            ndcg.append(ndcg_of_likes(lists[-1], items, k))
    return pd.Series(lists, liked.index), pd.Series(ndcg, liked.index)


def ndcg_of_likes(shown: list[object], liked: set[object], k: int) -> float:
    """The NDCG@k of a list, when each liked item has the gain 1."""
    discount = 1 / np.log2(np.arange(k) + 2)
    found = sum(discount[place] for place, item in enumerate(shown[:k]) if item in liked)
    return float(found / discount[: len(liked)].sum())
