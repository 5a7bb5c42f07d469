"""Predictors that place the results in the vector space."""

import numpy as np

from pdqpp.predictors import prefixes
from pdqpp.predictors.declaration import DEPTHS, declare, depth
from pdqpp.predictors.scores import magnitude_and_variance

_CENTROID = "Faggioli et al. 2023 (dense centroid)"
_GEOMETRIC = "Faggioli et al. 2023 (geometric framework)"
_THINNEST = 1e-12  # stands in for a side of length zero, whose logarithm is infinite


@declare("DCNQC", _CENTROID, k=depth(100))
def dcnqc(scores: np.ndarray, query: np.ndarray, centroid: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Deviation of the top k scores, over the score of the corpus centroid."""
    return prefixes.deviations(scores)[k - 1] / (query @ centroid)


@declare("DCSMV", _CENTROID, k=depth(100))
def dcsmv(scores: np.ndarray, query: np.ndarray, centroid: np.ndarray, k: np.ndarray) -> np.ndarray:
    """SMV's numerator, over the score of the corpus centroid."""
    return magnitude_and_variance(scores, k) / (query @ centroid)


@declare("DCWIG", _CENTROID, k=depth(5))
def dcwig(scores: np.ndarray, query: np.ndarray, centroid: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Mean of the top k scores, less the score of the corpus centroid."""
    return prefixes.means(scores)[k - 1] - query @ centroid


@declare("RV", _GEOMETRIC, k=depth(5, (2, 3, *DEPTHS)))
def rv(query: np.ndarray, docs: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Minus the log volume of the smallest box around the query and the top k vectors."""
    depths, places = np.unique(k, return_inverse=True)
    return -_log_volumes(query, docs, depths)[places]


@rv.released
def reciprocal_rv(query: np.ndarray, docs: np.ndarray, k: np.ndarray) -> np.ndarray:
    """One over the log volume, which keeps the order only while that is negative."""
    return -1 / rv.function(query, docs, k)


@declare("DM", f"our reading of {_GEOMETRIC}", k=depth(5, (2, 3, *DEPTHS)))
def dm(query: np.ndarray, docs: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Sum of RV over the depths j = 1 to k, each divided by ln(1 + j)."""
    depths = np.arange(1, k.max() + 1)
    return np.cumsum(-_log_volumes(query, docs, depths) / np.log1p(depths))[k - 1]


def _log_volumes(query: np.ndarray, docs: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """Of the box around the query and the top vectors, for each of the rising depths."""
    high, low, done = query.copy(), query.copy(), 0
    sides = np.empty((len(depths), len(query)))
    for side, end in zip(sides, depths.tolist(), strict=True):
        np.maximum(high, docs[done:end].max(axis=0), out=high)
        np.minimum(low, docs[done:end].min(axis=0), out=low)
        side[:], done = high - low, end
    return np.log(np.maximum(sides, _THINNEST, out=sides), out=sides).sum(axis=1)
