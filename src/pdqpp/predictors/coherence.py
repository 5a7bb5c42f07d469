"""Predictors that compare how alike the first results are with how alike the last are.

They follow the authors' notebook, in github.com/mariavlachou/Coherence-DR-QPP at b79aed5.
"""

import numpy as np

from pdqpp.predictors.declaration import Parameter, declare, depth
from pdqpp.predictors.scores import TENTHS

Array = np.ndarray
_PAPER = "Vlachou and Macdonald 2024"
# As shares of k: where the upper block of ranks ends, and where the lower one starts.
_BLOCKS = {"k": depth(100), "upper": Parameter(0.1, TENTHS[:-1]), "lower": Parameter(0.5, TENTHS)}


@declare("pairRatio", _PAPER, **_BLOCKS)
def pair_ratio(docs: Array, k: Array, upper: Array, lower: Array) -> Array:
    """Mean cosine within the first of the top k results, over that within the last."""
    # The mean of all cosines within a block is the squared length of its mean direction.
    first, last = _block_means(directions(docs[: k.max()]), k, upper, lower)
    return (first**2).sum(axis=-1) / (last**2).sum(axis=-1)


@declare("A-pairRatio", _PAPER, **_BLOCKS)
def adjusted_pair_ratio(scores: Array, docs: Array, k: Array, upper: Array, lower: Array) -> Array:
    """pairRatio of the matrix product of the cosines with the scores' outer product."""
    # That product is (W s) sᵀ. A block's mean is the mean of W s times the mean of s.
    units, top = directions(docs[: k.max()]), scores[: k.max(), None]
    pull = np.cumsum(units * top, axis=0)[k - 1]
    first, last = ((m * pull).sum(axis=-1) for m in _block_means(units, k, upper, lower))
    high, low = (m[..., 0] for m in _block_means(top, k, upper, lower))
    return first * high / (last * low)


def directions(docs: Array) -> Array:
    docs = docs.astype(np.float64)
    lengths = np.linalg.norm(docs, axis=1, keepdims=True)
    return docs / np.where(lengths > 0, lengths, 1)


def _block_means(rows: Array, k: Array, upper: Array, lower: Array) -> tuple[Array, Array]:
    """Each block holds one result at least."""
    sums = np.vstack([np.zeros(rows.shape[1]), np.cumsum(rows, axis=0)])
    end = np.clip(np.rint(upper * k), 1, k).astype(int)
    start = np.minimum(np.rint(lower * k), k - 1).astype(int)
    return sums[end] / end[..., None], (sums[k] - sums[start]) / (k - start)[..., None]
