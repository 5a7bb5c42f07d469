"""Predictors that read the scores of the results."""

import numpy as np

from pdqpp.predictors import prefixes
from pdqpp.predictors.declaration import Parameter, declare, depth
from pdqpp.predictors.relevance_model import query_term_gains
from pdqpp.text.terms import Terms
from pdqpp.text.words import content_words

TENTHS = tuple(step / 10 for step in range(1, 10))


@declare("SD", "Pérez-Iglesias and Araujo 2010", k=depth(100))
def sd(scores: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Sample standard deviation of the top k scores."""
    return prefixes.deviations(scores, ddof=1)[k - 1]


@declare("n-sigma", "Cummins et al. 2011", "n(σ%)", k=depth(100), x=Parameter(0.5, TENTHS))
def n_sigma(scores: np.ndarray, text: str, k: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Deviation of the top k scores that reach x times the best, over √(words in the query)."""
    kept = np.minimum(k, np.searchsorted(-scores, -x * scores[0], side="right"))
    spread = np.where(kept > 1, prefixes.deviations(scores, ddof=1)[kept - 1], np.nan)
    return spread / np.sqrt(len(text.split()))


@declare("NQC", "Shtok et al. 2012", k=depth(100))
def nqc(scores: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Deviation of the top k scores, over the absolute mean of all scores."""
    return prefixes.deviations(scores)[k - 1] / _magnitude(scores)


@declare("SMV", "Tao and Wu 2014", k=depth(100))
def smv(scores: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Mean of s·abs(ln(s / mean)) over the top k, over the mean of all scores."""
    return np.abs(magnitude_and_variance(scores, k)) / _magnitude(scores)


@declare("WIG", "Zhou and Croft 2007", k=depth(5))
def wig(scores: np.ndarray, text: str, k: np.ndarray) -> np.ndarray:
    """Mean of the top k scores less the mean of all, over √(query terms)."""
    return _gains(scores, text)[k - 1]


@wig.released
def lexical_wig(terms: Terms, text: str, k: np.ndarray) -> np.ndarray:
    """Uses how much likelier the query's terms are in the results than in the corpus."""
    return prefixes.means(query_term_gains(terms))[k - 1] / np.sqrt(len(content_words(text)))


@declare("RSD", "Roitman et al. 2017", k=depth(100))
def rsd(scores: np.ndarray, text: str, k: np.ndarray) -> np.ndarray:
    """Sum of WIG times SD over the depths 2 to k."""
    steps = _gains(scores, text) * prefixes.deviations(scores, ddof=1)
    steps[0] = 0
    return np.cumsum(steps)[k - 1]


@rsd.released
def lexical_rsd(scores: np.ndarray, terms: Terms, k: np.ndarray) -> np.ndarray:
    """Uses the released WIG's gains and the population deviation, stops at k − 1, takes a root."""
    steps = prefixes.means(query_term_gains(terms)) * prefixes.deviations(scores)
    return np.sqrt(np.cumsum([0, *steps])[k - 1])


@declare("top-score", "")
def top_score(scores: np.ndarray) -> float:
    """The best score."""
    return scores[0]


@declare("top-gap", "")
def top_gap(scores: np.ndarray) -> float:
    """The best score less the second best."""
    return scores[0] - scores[1] if len(scores) > 1 else np.nan


def magnitude_and_variance(scores: np.ndarray, k: np.ndarray) -> np.ndarray:
    """SMV's numerator. It is undefined once the top k hold a zero or both signs."""
    logs = np.log(np.abs(scores))
    centres = np.log(np.abs(prefixes.means(scores)[k - 1]))[..., None]
    within = np.arange(len(scores)) < k[..., None]
    total = np.sum(scores * np.abs(logs - centres), axis=-1, where=within)
    return np.where(np.sign(scores[0]) * np.sign(scores[k - 1]) > 0, total / k, np.nan)


def _magnitude(scores: np.ndarray) -> float:
    """The absolute mean, or NaN if it is zero but for rounding."""
    mean = abs(scores.mean())
    return mean if mean > 1e-12 * abs(scores[0]) else np.nan


def _gains(scores: np.ndarray, text: str) -> np.ndarray:
    means = prefixes.means(scores - scores[0])
    return (means - means[-1]) / np.sqrt(len(content_words(text)))
