"""The encoder, the attention and the decoder. B counts the sequences of a batch, S the places of a
source, T those of a target, and H the units."""

from functools import partial
from typing import Any, NamedTuple

import autograd.numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval
from numpy.random import Generator

from .._core.types import Array, Indices, Matrix, Vector, Weights
from ..networks import new_layers
from ..networks._primitives import kept, tanh, weighted_rows
from ._tokens import BLANK, shifted

REACH, MEMORY = 3, 2  # the tokens that the encoder sees on each side, and the decoder behind it


class Network(NamedTuple):
    key_table: Any  # a table has an embedding for each value of each clue
    value_table: Any
    query_table: Any
    context_table: Any
    W_hidden: Any
    W_out: Any
    b_out: Any


class Encoded(NamedTuple):
    keys: Any  # B x S x H, and so are the values
    values: Any
    is_real: Array  # B x S: false for padding


def encode(net: Network, sources: Indices) -> Encoded:
    """A key and a value for each place of the source, from its window and its position."""
    place = np.arange(sources.shape[1])
    from_end = np.sum(sources != BLANK, axis=1, keepdims=True) - place
    window = [shifted(sources, by) for by in range(-REACH, REACH + 1)]
    clues = [*window, place, from_end]
    keys, values = embed(net.key_table, clues), tanh(embed(net.value_table, clues))
    return Encoded(keys, values, sources != BLANK)


def attention(queries: Any, keys: Any, is_real: Array) -> Any:
    """For each query, a softmax over its similarities to the keys: B x T x S."""
    scores = queries @ np.swapaxes(keys, 1, 2) / np.sqrt(keys.shape[2])
    return np.exp(log_softmax(scores - 1e9 * ~is_real[:, None, :]))


def decode(net: Network, encoded: Encoded, targets: Indices, attends: bool, start: int = 0) -> Any:
    """The hidden layer for each place of the target from `start` on, given the places before it.
    Also where the decoder looked."""
    keys, values, is_real = encoded
    before = [shifted(targets, -by)[:, start:] for by in range(1, MEMORY + 1)]
    clues = [*before, np.arange(start, targets.shape[1])]
    queries = embed(net.query_table, clues) * attends  # a query of 0 gives a plain average
    looks = attention(queries, keys, is_real)
    hidden = tanh(times(looks @ values, net.W_hidden) + embed(net.context_table, clues))
    return hidden, looks


def logits(net: Network, hidden: Any) -> Any:
    """For each row of `hidden`, a score for each token that might be written."""
    return hidden @ net.W_out + net.b_out


def sequence_loss(weights: Weights, sources: Indices, targets: Indices, attends: bool) -> Any:
    """The mean NLL of the target's tokens, under teacher forcing. Padding does not count."""
    net, is_real = Network(*weights), targets != BLANK
    hidden, _ = decode(net, encode(net, sources), targets, attends)
    return mean_nll(logits(net, kept(hidden, is_real)), targets[is_real])


@primitive
def mean_nll(scores: Matrix, truth: Indices) -> float:
    """With thousands of words, `scores` is the largest array by far. autograd would keep a dozen
    of its size, so we supply the gradient ourselves."""
    powers, highest = powers_of(scores)
    return np.mean(np.log(powers.sum(axis=1)) + highest - scores[np.arange(len(truth)), truth])


def nll_gradient(scores: Matrix, truth: Indices, factor: float) -> Matrix:
    """The softmax, less 1 for the true token, as in chapter 2."""
    gradient, _ = powers_of(scores)
    gradient /= gradient.sum(axis=1, keepdims=True)
    gradient[np.arange(len(truth)), truth] -= 1
    gradient *= factor / len(truth)
    return gradient


def powers_of(scores: Matrix) -> tuple[Matrix, Vector]:
    """exp(scores - highest), in one new array; and the highest score of each row."""
    highest = scores.max(axis=1)
    lowered = scores - highest[:, None]
    return np.exp(lowered, out=lowered), highest


defvjp(mean_nll, lambda _, scores, truth: partial(nll_gradient, scores, truth))


def embed(table: Any, clues: list[Indices]) -> Any:
    """At each place, the sum of one embedding for each clue. `table` is clues x values x H."""
    n_clues, n_values, H = table.shape
    (B, n_places), rows = clues[0].shape, np.empty((*clues[0].shape, n_clues), int)
    for n, clue in enumerate(clues):
        rows[:, :, n] = clue
    rows = (rows.clip(0, n_values - 1) + n_values * np.arange(n_clues)).ravel()
    places = np.arange(B * n_places).repeat(n_clues)
    sums = weighted_rows(np.reshape(table, (-1, H)), rows, np.ones(len(rows)), places, B * n_places)
    return np.reshape(sums, (B, n_places, H))


def times(X: Any, W: Any) -> Any:
    """`X @ W` for a batch, as one large product: its gradient is quicker than B small ones."""
    return np.reshape(np.reshape(X, (-1, X.shape[2])) @ W, (*X.shape[:2], -1))


def log_softmax(scores: Any) -> Any:
    """Subtracting the maximum does not change the result, so `getval` hides it from autograd."""
    lowered = scores - np.max(getval(scores), axis=-1, keepdims=True)
    return lowered - np.log(np.sum(np.exp(lowered), axis=-1, keepdims=True))


def new_network(
    n_source_values: int, n_target_values: int, n_out: int, H: int, rng: Generator
) -> Weights:
    source, target = (2 * REACH + 3, n_source_values), (MEMORY + 1, n_target_values)
    shapes = [(*source, H // 2 + 1), (*source, H), (*target, H // 2 + 1), (*target, H)]
    W_hidden, _, W_out, b_out = new_layers([H, H, n_out], rng)
    return [*(rng.normal(0, 0.2, shape) for shape in shapes), W_hidden, W_out, b_out]
