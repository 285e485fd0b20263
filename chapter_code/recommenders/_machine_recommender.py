"""A factorization machine as a recommender."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from .._core.types import Seed
from ._factorization import FactorModel, Factors
from ._machine import FactorizationMachine, machine_predict
from ._ratings import Ratings, feature_items, features_of


class FactorizationRecommender(FactorModel):
    """A `FactorizationMachine` on rows of [one-hot user, one-hot item, the item's features].

    Parameters
    ----------
    item_features
        A DataFrame of numbers, indexed by item. It must cover the rated items, and any others in it
        can be recommended too. Without it, the model is matrix factorization.
    machine
        The settings to use; by default `FactorizationMachine()`.
    random_state
        If given, it replaces the machine's.

    Attributes
    ----------
    machine_
        The fitted machine.
    """

    def __init__(
        self,
        item_features: pd.DataFrame | None = None,
        machine: FactorizationMachine | None = None,
        random_state: Seed = None,
    ) -> None:
        self.item_features = item_features
        self.machine = machine
        self.random_state = random_state

    def _unrated_items(self) -> Iterable[Any]:
        return () if self.item_features is None else feature_items(self.item_features)

    def _learn(self, data: Ratings) -> None:
        n_users = len(data.users)
        user_part, item_part = (
            sparse.eye_array(len(ids)).tocsr() for ids in (data.users, data.items)
        )
        if self.item_features is not None:
            features = sparse.csr_array(features_of(self.item_features, data.items))
            item_part = sparse.hstack([item_part, features], format="csr")
        machine = FactorizationMachine() if self.machine is None else clone(self.machine)
        if self.random_state is not None:
            machine.set_params(random_state=self.random_state)
        X = sparse.hstack([user_part[data.user], item_part[data.item]], format="csr")
        self.machine_ = machine.fit(X, data.z)

        # The terms without the user make one bias for each item, and those with it one dot product.
        w, V = np.split(machine.coef_, [n_users]), np.split(machine.factors_, [n_users])
        item_bias = machine_predict(item_part, machine.intercept_, w[1], V[1])
        self._model = Factors(w[0], item_bias, V[0], item_part @ V[1])
