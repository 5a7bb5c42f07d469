"""PDQPP and its relatives: how much scores shift when everything is projected onto a pivot."""

import numpy as np

from pdqpp.predictors import prefixes
from pdqpp.predictors.declaration import Parameter, declare, depth
from pdqpp.predictors.scores import TENTHS

_PAPER = "Datta et al."
_TOP_PIVOTS = depth(5, (5,))
_DRAWN = {"k": Parameter(5, (5,)), "h": depth(50), "l": depth(50)}
_SIGMA = Parameter(0.1, TENTHS)
_FITTED_TO = 5  # results, for D-PDQPP

Array = np.ndarray


@declare("PDQPP", _PAPER, k=_TOP_PIVOTS, h=depth(50), l=depth(50))
def pdqpp(query: Array, docs: Array, k: Array, h: Array, l: Array) -> Array:
    """PDD over the standard deviation of the top l scores."""
    return pdd.function(query, docs, k, h) / _spread(query, docs, l)


@pdqpp.released
def released_pdqpp(query: Array, docs: Array, k: Array, h: Array, l: Array) -> Array:
    """Divides by the sample deviation: a constant factor, which changes no correlation."""
    return pdqpp.function(query, docs, k, h, l) * _to_sample(l)


@declare("PDD", _PAPER, k=_TOP_PIVOTS, h=depth(50))
def pdd(query: Array, docs: Array, k: Array, h: Array) -> Array:
    """Minus the mean deviation of the top h score shifts, with each of the top k as pivot."""
    return _displacement(query, docs[: h.max()], docs[: k.max()])[h - 1, k - 1]


@declare("R-PDQPP", _PAPER, **_DRAWN)
def r_pdqpp(
    query: Array, docs: Array, rng: np.random.Generator, k: Array, h: Array, l: Array
) -> Array:
    """PDQPP with random directions as pivots. Their length has no effect, so there is no σ."""
    pivots = rng.standard_normal((k.max(), len(query)))
    return _displacement(query, docs[: h.max()], pivots)[h - 1, k - 1] / _spread(query, docs, l)


@declare("Q-PDQPP", _PAPER, **_DRAWN, sigma=_SIGMA)
def q_pdqpp(
    query: Array, docs: Array, rng: np.random.Generator, k: Array, h: Array, l: Array, sigma: Array
) -> Array:
    """PDQPP with the query plus normal noise of deviation σ as pivots."""
    pivots = query + sigma.reshape(-1, 1, 1) * rng.standard_normal((k.max(), len(query)))
    table = _displacement(query, docs[: h.max()], pivots)
    return table[h - 1, prefixes.along(sigma), k - 1] / _spread(query, docs, l)


@declare("D-PDQPP", _PAPER, **_DRAWN)
def d_pdqpp(
    query: Array, docs: Array, rng: np.random.Generator, k: Array, h: Array, l: Array
) -> Array:
    """PDQPP with pivots drawn from an isotropic normal fitted to the top 5 vectors."""
    top = docs[:_FITTED_TO].astype(np.float64)
    noise = np.sqrt(top.var(axis=0).mean()) * rng.standard_normal((k.max(), len(query)))
    table = _displacement(query, docs[: h.max()], top.mean(axis=0) + noise)
    return table[h - 1, k - 1] / _spread(query, docs, l)


@d_pdqpp.released
def released_d_pdqpp(
    query: Array, docs: Array, rng: np.random.Generator, k: Array, h: Array, l: Array
) -> Array:
    """Draws from a normal with the mean and full covariance of the top h vectors."""
    noise = rng.standard_normal((k.max(), len(docs)))
    pivots = []
    for size in h.ravel():
        mean = docs[:size].mean(axis=0, dtype=np.float64)
        pivots.append(mean + noise[:, :size] @ (docs[:size] - mean) / np.sqrt(size - 1))
    table = _displacement(query, docs[: h.max()], np.array(pivots))
    return table[h - 1, prefixes.along(h), k - 1] / _spread(query, docs, l) * _to_sample(l)


def _displacement(query: Array, docs: Array, pivots: Array) -> Array:
    """PDD for every h (first axis) and number of pivots (last axis)."""
    flat = pivots.reshape(-1, len(query)).astype(np.float64)
    # Projected onto a pivot v, the query and a document d score (q·v)(d·v)/(v·v). The shift is
    # therefore d·(q − v (q·v)/(v·v)): one product with the part of the query that v loses.
    lost = query - flat * ((flat @ query) / np.einsum("ij,ij->i", flat, flat))[:, None]
    deviations = prefixes.deviations(lost @ docs.T).T
    return -prefixes.means(deviations.reshape(len(docs), *pivots.shape[:-1]))


def _spread(query: Array, docs: Array, l: Array) -> Array:
    scores = docs[: l.max()] @ query
    spread = prefixes.deviations(scores)[l - 1]
    # Copies of one document score the same but for rounding.
    return np.where(spread > 1e-13 * abs(scores[0]), spread, np.nan)


def _to_sample(l: Array) -> Array:
    return np.sqrt((l - 1) / l)
