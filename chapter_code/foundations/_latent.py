"""What the models with a latent vector share: their checks, and their place in scikit-learn."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.types import Matrix, Seed
from .._core.validation import as_floats, check_count


class LatentModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A model in which z is standard normal, and x is a function of z plus Gaussian noise."""

    n_components: int
    noise_variance_: float
    _n_features_out: int

    def inverse_transform(self, Z: ArrayLike) -> Matrix:
        """The mean of x for each row of Z, a latent vector."""
        check_is_fitted(self)
        latent = as_floats("Z", Z, ndim=2)
        if latent.shape[1] != self._n_features_out:
            raise ValueError(
                f"Z has {latent.shape[1]} columns, but the model was fitted with "
                f"n_components={self._n_features_out}"
            )
        return self._decode(latent)

    def sample(self, n_samples: int = 1, random_state: Seed = None, noise: bool = False) -> Matrix:
        """Make up new rows: draw each z from the standard normal, and return its mean of x.

        That is the clearer picture. A true draw from p(x) also has the noise: pass `noise=True`.
        """
        check_is_fitted(self)
        check_count("n_samples", n_samples)
        rng = np.random.default_rng(random_state)
        X = self._decode(rng.normal(size=(n_samples, self._n_features_out)))
        return rng.normal(X, np.sqrt(self.noise_variance_)) if noise else X

    def _decode(self, Z: Matrix) -> Matrix:
        raise NotImplementedError

    def _training_rows(self, X: ArrayLike) -> Matrix:
        check_count("n_components", self.n_components)
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        if np.abs(rows).max() > 1e100:
            raise ValueError("X has values above 1e100, too large to square safely. Rescale it.")
        if 0 < np.ptp(rows, axis=0).max() < 1e-100:
            raise ValueError("X varies by less than 1e-100, too little to square. Rescale it.")
        return rows

    def _new_rows(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)
