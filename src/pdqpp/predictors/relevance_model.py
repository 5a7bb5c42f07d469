"""Language models of a query's results, which the lexical predictors share."""

from dataclasses import dataclass

import numpy as np

from pdqpp.text.terms import Terms

_MODEL_TERMS = 100
_COMMON = 0.1  # terms in a larger share of the corpus say nothing about a topic


@dataclass(frozen=True)
class RelevanceModel:
    terms: np.ndarray
    probabilities: np.ndarray
    background: np.ndarray  # the same terms' probabilities in the corpus


def relevance_models(terms: Terms, scores: np.ndarray, depths: np.ndarray) -> list[RelevanceModel]:
    """For each depth, the likeliest terms of that many results, weighted by their scores."""
    terms, scores = terms.top(depths.max()), scores[: depths.max()]
    counts = terms.counts
    # A list without a positive score is taken to hold log-likelihoods.
    weights = np.maximum(scores, 0) if scores[0] > 0 else np.exp(scores - scores[0])
    weights = weights / np.maximum(terms.lengths, 1)
    shares = np.repeat(weights, np.diff(counts.indptr)) * counts.data
    used, columns = _distinct(counts.indices, len(terms.df))
    topical = (terms.df[used] > 0) & (terms.df[used] / terms.documents <= _COMMON)
    models = []
    for end in counts.indptr[depths.ravel()]:
        mass = np.bincount(columns[:end], shares[:end], len(used)) * topical
        cut = np.partition(mass, -_MODEL_TERMS)[-_MODEL_TERMS] if len(mass) > _MODEL_TERMS else 0
        leaders = np.flatnonzero((mass >= cut) & (mass > 0))
        top = leaders[np.argsort(-mass[leaders], kind="stable")[:_MODEL_TERMS]]
        background = terms.cf[used[top]] / terms.tokens
        models.append(RelevanceModel(used[top], mass[top] / mass[top].sum(), background))
    return models


def query_term_gains(terms: Terms) -> np.ndarray:
    """Per result: Σ ln(P(term | result) / P(term | corpus)) over the query terms that it has."""
    frequencies = terms.counts[:, terms.query].toarray()
    ratios = frequencies / terms.lengths[:, None] / (terms.cf[terms.query] / terms.tokens)
    return np.sum(np.log(ratios), axis=1, where=frequencies > 0)


def _distinct(numbers: np.ndarray, bound: int) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse, but without the sort that would take most of the time."""
    numbers, present, places = numbers.astype(np.intp), np.zeros(bound, bool), np.empty(bound, int)
    present[numbers] = True
    distinct = np.flatnonzero(present)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[numbers]
