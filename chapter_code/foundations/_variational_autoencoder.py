"""A variational autoencoder: probabilistic PCA with a network in place of the linear map."""

from collections.abc import Sequence
from typing import Any, Self

import autograd.numpy as np
from numpy.random import default_rng
from numpy.typing import ArrayLike

from .._core.types import Matrix, Seed, Weights
from .._core.validation import check_count, check_hidden
from ..networks import forward, new_layers, shuffled_rows, train
from ..networks._primitives import tanh
from ._latent import LatentModel

BATCH_SIZE = 64


def encode(encoder: Weights, X: Matrix) -> tuple[Matrix, Matrix]:
    """For each row, a Gaussian guess at its z: the means, and the logs of the variances."""
    outputs = forward(encoder, X)  # N x 2K
    K = outputs.shape[1] // 2
    return outputs[:, :K], outputs[:, K:]


def decode(decoder: Weights, Z: Matrix) -> Matrix:
    """For each z, the mean of x, between 0 and 1."""
    return 0.5 + 0.5 * tanh(forward(decoder, Z))


def negative_elbo(encoder: Weights, decoder: Weights, noise: Any, X: Matrix, draws: Matrix) -> Any:
    """The mean loss of the rows. `draws` is N x K and standard normal; `noise` is a variance."""
    N, D = X.shape
    mean, log_variance = encode(encoder, X)
    Z = mean + np.exp(log_variance / 2) * draws
    squares = np.sum(np.square(X - decode(decoder, Z)))
    rebuilding = squares / (2 * noise) + N * D / 2 * np.log(2 * np.pi * noise)
    divergence = np.sum(mean**2 + np.exp(log_variance) - log_variance - 1) / 2
    return (rebuilding + divergence) / N


def unpack(weights: Weights) -> tuple[Weights, Weights, Any]:
    """The encoder, the decoder and the noise variance, from the one list that is trained."""
    half = len(weights) // 2
    return weights[:half], weights[half:-1], 1e-6 + np.exp(2 * weights[-1][0])


class VariationalAutoencoder(LatentModel):
    """The model x = decoder(z) + noise, with z standard normal and one noise variance for all of x.

    An encoder guesses z from x. Both networks and the noise are trained together, to raise the
    evidence lower bound (ELBO) on log p(x).

    The features should share a unit, as pixels do; if not, standardize them. Each is shifted to
    start at 0, and all are divided by the widest range. The decoder stays within that range.

    Parameters
    ----------
    n_components
        K, the length of z.
    hidden
        The widths of the encoder's hidden layers. The decoder has them in reverse.
    n_steps, learning_rate
        The number of steps, each on up to 64 rows, and their size. Above the default size, rounding
        errors can grow until two machines give different models.
    random_state
        Draws the first weights, the batches, and z in training and in `score`.

    Attributes
    ----------
    noise_variance_
        The variance of the noise in each feature.
    loss_curve_
        Minus the ELBO of the batch at each step.

    Examples
    --------
    >>> X = [[0, 0, 4], [4, 4, 0]] * 5
    >>> model = VariationalAutoencoder(1, n_steps=300, random_state=0).fit(X)
    >>> model.inverse_transform(model.transform(X[:2])).round()
    array([[0., 0., 4.], [4., 4., 0.]])

    References
    ----------
    Kingma and Welling, "Auto-encoding variational Bayes" (2014).
    """

    def __init__(
        self,
        n_components: int = 2,
        hidden: int | Sequence[int] = (64, 32),
        n_steps: int = 1000,
        learning_rate: float = 0.003,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.hidden = hidden
        self.n_steps = n_steps
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Train the encoder, the decoder and the noise. `y` is ignored."""
        rows, hidden = self._training_rows(X), check_hidden(self.hidden)
        check_count("n_steps", self.n_steps)
        (N, D), K = rows.shape, self.n_components
        rng = default_rng(self.random_state)
        low, span = rows.min(axis=0), np.ptp(rows, axis=0).max() or 1.0
        scaled = (rows - low) / span

        encoder = new_layers([D, *hidden, 2 * K], rng)
        decoder = new_layers([K, *hidden[::-1], D], rng)
        # Start near the best model that ignores z: the mean row, and all else as noise.
        decoder[-2] *= 0.1
        decoder[-1] += np.arctanh(2 * scaled.mean(axis=0).clip(0.005, 0.995) - 1)
        log_sigma = np.log([scaled.var(axis=0).mean() + 1e-6]) / 2
        weights = [*encoder, *decoder, log_sigma]

        batches = (
            (scaled[batch], rng.normal(size=(len(batch), K)))
            for batch in shuffled_rows(N, BATCH_SIZE, rng)
        )
        with np.errstate(over="ignore", invalid="ignore"):  # train reports an overflow itself
            losses = train(
                lambda weights, X, draws: negative_elbo(*unpack(weights), X, draws),
                weights,
                batches,
                self.n_steps,
                self.learning_rate,
                "Autoencoder",
            )
        self._encoder, self._decoder, self._noise = unpack(weights)
        self._low, self._span, self._n_features_out = low, span, K
        self._score_seed = int(rng.integers(2**32))
        self.noise_variance_ = float(self._noise * span**2)
        self.loss_curve_ = (np.array(losses) + D * np.log(span)).tolist()  # in the units of X
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """The mean of the encoder's guess at each row's z."""
        scaled = self._scaled(X)
        return encode(self._encoder, scaled)[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean ELBO of the rows, a lower bound on their mean log likelihood. `y` is ignored.

        It is an estimate, from ten draws of z for each row, and a fitted model always repeats it.
        """
        scaled = self._scaled(X)
        N, D = scaled.shape
        model = self._encoder, self._decoder, self._noise
        draws = default_rng(self._score_seed).normal(size=(10, N, self._n_features_out))
        loss = np.mean([negative_elbo(*model, scaled, draw) for draw in draws])
        return float(-loss - D * np.log(self._span))

    def _scaled(self, X: ArrayLike) -> Matrix:
        return (self._new_rows(X) - self._low) / self._span

    def _decode(self, Z: Matrix) -> Matrix:
        return self._low + self._span * decode(self._decoder, Z)
