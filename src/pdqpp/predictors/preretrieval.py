"""The predictors of Scells et al. 2018. All but WEG need no results.

Those that read corpus statistics leave out the terms that the corpus lacks.
"""

from collections.abc import Callable

import numpy as np

from pdqpp.predictors import prefixes
from pdqpp.predictors.declaration import declare, depth
from pdqpp.text.terms import Terms
from pdqpp.text.words import content_words, stems

_SCELLS = "Scells et al. 2018"
_IDF = "Cronen-Townsend et al. 2002"
_SCQ = "Zhao et al. 2008"


@declare("QL", "Mothe and Tanguy 2005")
def query_length(text: str) -> float:
    """Words in the query."""
    return len(text.split())


@declare("TL", "He and Ounis 2006")
def term_length(text: str) -> float:
    """Terms in the query."""
    return len(content_words(text))


@declare("CL", _SCELLS)
def character_length(text: str) -> float:
    """Characters in the query's terms, after stemming."""
    return _term_lengths(text).sum()


@declare("AQL", _SCELLS)
def average_term_length(text: str) -> float:
    """Mean characters in a term of the query."""
    return _over(np.mean, _term_lengths(text))


@declare("SIDF", _IDF)
def sum_of_idf(terms: Terms) -> float:
    """Sum of ln(N / df) over the query's terms."""
    return _over(np.sum, _idf(terms))


@declare("AIDF", _IDF)
def mean_idf(terms: Terms) -> float:
    """Mean of ln(N / df) over the query's terms."""
    return _over(np.mean, _idf(terms))


@declare("MIDF", _IDF)
def largest_idf(terms: Terms) -> float:
    """Largest ln(N / df) among the query's terms."""
    return _over(np.max, _idf(terms))


@declare("SDIDF", _IDF)
def deviation_of_idf(terms: Terms) -> float:
    """Population deviation of ln(N / df) over the query's terms."""
    return _over(np.std, _idf(terms))


@declare("AICTF", "Kwok 1996")
def mean_ictf(terms: Terms) -> float:
    """Mean of log2(tokens in the corpus / cf) over the query's terms."""
    return _over(np.mean, np.log2(terms.tokens / terms.cf[terms.query]))


@declare("SCS", "He and Ounis 2006")
def simplified_clarity(terms: Terms) -> float:
    """Divergence, in bits, of the query's own distribution of terms from the corpus's."""
    distinct, repeats = np.unique(terms.query, return_counts=True)
    shares = repeats / len(terms.query)
    return _over(np.sum, shares * np.log2(shares * terms.tokens / terms.cf[distinct]))


@declare("QS", "Plachouras et al. 2003")
def query_scope(scope: float) -> float:
    """Minus the log of the share of documents that have any of the query's terms."""
    return -np.log(scope)


@declare("SSCQ", _SCQ)
def sum_of_scq(terms: Terms) -> float:
    """Sum of (1 + ln cf)·ln(1 + N / df) over the query's terms."""
    return _over(np.sum, _scq(terms))


@declare("ASCQ", _SCQ)
def mean_scq(terms: Terms) -> float:
    """Mean of (1 + ln cf)·ln(1 + N / df) over the query's terms."""
    return _over(np.mean, _scq(terms))


@declare("MSCQ", _SCQ)
def largest_scq(terms: Terms) -> float:
    """Largest (1 + ln cf)·ln(1 + N / df) among the query's terms."""
    return _over(np.max, _scq(terms))


@declare("WEG", "Khwileh et al. 2017", k=depth(5))
def weg(scores: np.ndarray, text: str, k: np.ndarray) -> np.ndarray:
    """Mean of the top k scores less the mean of the last k, over √(query terms)."""
    shifted = scores - scores[0]
    gaps = prefixes.means(shifted) - prefixes.means(shifted[::-1])
    gaps[-1] = 0  # the whole list against itself; rounding must not order the queries
    return gaps[k - 1] / np.sqrt(len(content_words(text)))


def _over(summary: Callable[[np.ndarray], float], values: np.ndarray) -> float:
    return summary(values) if len(values) else np.nan


def _idf(terms: Terms) -> np.ndarray:
    return np.log(terms.documents / terms.df[terms.query])


def _scq(terms: Terms) -> np.ndarray:
    return (1 + np.log(terms.cf[terms.query])) * np.log1p(terms.documents / terms.df[terms.query])


def _term_lengths(text: str) -> np.ndarray:
    return np.array([len(stem) for stem in stems(content_words(text))])
