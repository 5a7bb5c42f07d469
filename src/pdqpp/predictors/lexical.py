"""Predictors that build a language model of the results."""

from collections.abc import Callable

import numpy as np

from pdqpp.predictors.declaration import declare, depth
from pdqpp.predictors.relevance_model import RelevanceModel, relevance_models
from pdqpp.predictors.scores import lexical_wig, nqc, smv, wig
from pdqpp.text.terms import Terms

_UEF = "Shtok et al. 2010"
# From some terms and their weights in each model (terms × models) to scores (results × models).
_Rescoring = Callable[[Terms, np.ndarray, np.ndarray], np.ndarray]


@declare("Clarity", "Cronen-Townsend et al. 2002", k=depth(100))
def clarity(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Divergence of the relevance model of the top k from the corpus."""
    return _divergences(relevance_models(terms, scores, k))


@declare("UEFClarity", _UEF, k=depth(100))
def uef_clarity(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Clarity times the correlation of the top k scores with those of their relevance model."""
    return _agreement(scores, terms, k, _dirichlet, times=_divergences)


@uef_clarity.released
def released_uef_clarity(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Rescores on present terms only, negated, with distinct terms as length and mu = 2000."""
    return _agreement(scores, terms, k, _released, times=_divergences)


@declare("UEFNQC", _UEF, k=depth(100))
def uef_nqc(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """NQC times the same correlation as UEFClarity."""
    return nqc.function(scores, k) * _agreement(scores, terms, k, _dirichlet)


@uef_nqc.released
def released_uef_nqc(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Rescores like the released UEFClarity."""
    return nqc.function(scores, k) * _agreement(scores, terms, k, _released)


@declare("UEFSMV", _UEF, k=depth(100))
def uef_smv(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """SMV times the same correlation as UEFClarity."""
    return smv.function(scores, k) * _agreement(scores, terms, k, _dirichlet)


@uef_smv.released
def released_uef_smv(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Rescores like the released UEFClarity."""
    return smv.function(scores, k) * _agreement(scores, terms, k, _released)


@declare("UEFWIG", _UEF, k=depth(100))
def uef_wig(scores: np.ndarray, terms: Terms, text: str, k: np.ndarray) -> np.ndarray:
    """WIG times the same correlation as UEFClarity."""
    return wig.function(scores, text, k) * _agreement(scores, terms, k, _dirichlet)


@uef_wig.released
def released_uef_wig(scores: np.ndarray, terms: Terms, text: str, k: np.ndarray) -> np.ndarray:
    """Uses the released WIG, and rescores like the released UEFClarity."""
    return lexical_wig(terms, text, k) * _agreement(scores, terms, k, _released)


def _divergences(models: list[RelevanceModel]) -> np.ndarray:
    return np.array(
        [
            model.probabilities @ np.log(model.probabilities / model.background)
            if len(model.terms)
            else np.nan
            for model in models
        ]
    )


def _agreement(
    scores: np.ndarray,
    terms: Terms,
    depths: np.ndarray,
    rescore: _Rescoring,
    times: Callable[[list[RelevanceModel]], np.ndarray | int] = lambda _: 1,
) -> np.ndarray:
    """`times` gives a factor that needs the same relevance models."""
    terms = terms.top(depths.max())
    models = relevance_models(terms, scores, depths)
    wanted = np.unique(np.concatenate([model.terms for model in models]))
    weights = np.zeros((len(wanted), len(models)))
    for at, model in enumerate(models):
        weights[np.searchsorted(wanted, model.terms), at] = model.probabilities
    rescored = rescore(terms, wanted, weights)
    correlations = []
    for k, new in zip(depths, rescored.T, strict=True):
        varies = scores[0] > scores[k - 1] and np.ptp(new[:k]) > 1e-12
        correlations.append(np.corrcoef(scores[:k], new[:k])[0, 1] if varies else np.nan)
    return times(models) * np.array(correlations)


def _dirichlet(terms: Terms, wanted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Less a constant, which no correlation sees. So only the terms present cost a logarithm."""
    gains = terms.counts[:, wanted]
    gains.data = np.log1p(gains.data / (1000 * terms.cf[wanted] / terms.tokens)[gains.indices])
    return gains @ weights - np.outer(np.log(terms.lengths + 1000), weights.sum(axis=0))


def _released(terms: Terms, wanted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    logs = terms.counts[:, wanted]
    distinct = np.diff(terms.counts.indptr).repeat(np.diff(logs.indptr))
    priors = (2000 * terms.cf[wanted] / terms.tokens)[logs.indices]
    logs.data = np.log((logs.data + priors) / (distinct + 2000))
    return -(logs @ weights)
