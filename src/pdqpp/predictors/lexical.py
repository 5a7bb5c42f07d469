"""Predictors that build a language model of the results."""

from collections.abc import Callable

import numpy as np

from pdqpp.predictors.declaration import declare, depth
from pdqpp.predictors.relevance_model import RelevanceModel, relevance_models
from pdqpp.predictors.scores import lexical_wig, nqc, smv, wig
from pdqpp.text.terms import Terms

_UEF = "Shtok et al. 2010"
_Rescoring = Callable[[RelevanceModel, np.ndarray, Terms], np.ndarray]


@declare("Clarity", "Cronen-Townsend et al. 2002", k=depth(100))
def clarity(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Divergence of the relevance model of the top k from the corpus."""
    return np.array(
        [
            model.probabilities @ np.log(model.probabilities / model.background)
            if len(model.terms)
            else np.nan
            for model in relevance_models(terms, scores, k)
        ]
    )


@declare("UEFClarity", _UEF, k=depth(100))
def uef_clarity(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Clarity times the correlation of the top k scores with those of their relevance model."""
    return clarity.function(scores, terms, k) * _agreement(scores, terms, k, _dirichlet)


@uef_clarity.released
def released_uef_clarity(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Rescores on present terms only, negated, with distinct terms as length and mu = 2000."""
    return clarity.function(scores, terms, k) * _agreement(scores, terms, k, _released)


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


def _agreement(
    scores: np.ndarray, terms: Terms, depths: np.ndarray, rescore: _Rescoring
) -> np.ndarray:
    models = relevance_models(terms, scores, depths)
    wanted = np.unique(np.concatenate([model.terms for model in models]))
    frequencies = terms.counts[:, wanted].toarray()
    correlations = []
    for k, model in zip(depths, models, strict=True):
        new = rescore(model, frequencies[:k, np.searchsorted(wanted, model.terms)], terms)
        varies = scores[0] > scores[k - 1] and np.ptp(new) > 1e-12
        correlations.append(np.corrcoef(scores[:k], new)[0, 1] if varies else np.nan)
    return np.array(correlations)


def _dirichlet(model: RelevanceModel, frequencies: np.ndarray, terms: Terms) -> np.ndarray:
    lengths = terms.counts.sum(axis=1)[: len(frequencies), None]
    return np.log((frequencies + 1000 * model.background) / (lengths + 1000)) @ model.probabilities


def _released(model: RelevanceModel, frequencies: np.ndarray, terms: Terms) -> np.ndarray:
    distinct = np.diff(terms.counts.indptr)[: len(frequencies), None]
    logs = np.log((frequencies + 2000 * model.background) / (distinct + 2000))
    return -(logs * (frequencies > 0)) @ model.probabilities
