"""Predictors that search again with a changed query and see how much the results change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pdqpp.predictors import prefixes
from pdqpp.predictors.declaration import Parameter, declare, depth
from pdqpp.predictors.scores import nqc

DRAWS = 30  # noisy copies of a query for each σ

# A second ranking is held as the place (from 0) of each of its results in the first ranking.
# A result that the first ranking lacks has the first ranking's length as its place.
Perturbed = Callable[[float], np.ndarray]  # σ → draws × places


@dataclass(frozen=True)
class Variant:
    places: np.ndarray
    scores: np.ndarray


def perturb(query: np.ndarray, sigma: float, rng: np.random.Generator) -> np.ndarray:
    return (query + sigma * rng.standard_normal((DRAWS, len(query)))).astype(np.float32)


def places_in(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The place in `first` of each document in `second`, which may have any shape."""
    if not len(first):
        return np.zeros(second.shape, int)
    order = np.argsort(first)
    nearest = order[np.minimum(np.searchsorted(first[order], second), len(first) - 1)]
    return np.where(first[nearest] == second, nearest, len(first))


@declare(
    "DenseQPP",
    "Arabzadeh et al. 2023",
    k=depth(100),
    sigma=Parameter(0.05, tuple(step / 100 for step in range(1, 10))),
)
def dense_qpp(perturbed: Perturbed, k: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Mean average overlap at depth k with 30 searches whose query has noise of deviation σ."""
    table = np.array([_average_overlap(perturbed(float(s)), k.max()) for s in sigma.ravel()])
    return table[prefixes.along(sigma), k - 1]


@declare("WRIG", "Datta et al. 2022", k=depth(100))
def wrig(scores: np.ndarray, variants: Sequence[Variant], k: np.ndarray) -> np.ndarray:
    """How far NQC exceeds that of the query's variants, weighted by their average overlap."""
    return _relative_gain(scores, variants, k, nqc.function)


@wrig.released
def released_wrig(scores: np.ndarray, variants: Sequence[Variant], k: np.ndarray) -> np.ndarray:
    """Uses the variance of the scores in place of NQC."""
    return _relative_gain(scores, variants, k, lambda s, k: prefixes.deviations(s)[k - 1] ** 2)


def _relative_gain(
    scores: np.ndarray,
    variants: Sequence[Variant],
    k: np.ndarray,
    base: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    weighted, weights = np.zeros(k.shape), np.zeros(k.shape)
    for variant in variants:
        if len(variant.scores):
            overlap = _average_overlap(variant.places, k.max())[k - 1]
            weighted += overlap * base(variant.scores, np.minimum(k, len(variant.scores)))
            weights += overlap
    return 1 - weighted / (base(scores, k) * weights)


def _average_overlap(places: np.ndarray, deepest: int) -> np.ndarray:
    """At every depth, averaged over the rankings in `places`."""
    places = np.atleast_2d(places)[:, :deepest]
    # A document is in both tops from the deeper of its two places on.
    shared_from = np.maximum(places, np.arange(places.shape[1]))
    newly_shared = np.bincount(shared_from.ravel(), minlength=deepest)[:deepest] / len(places)
    return prefixes.means(prefixes.means(newly_shared))
