"""What Fusion weighs. Each signal rises with effectiveness.

Another scale of scores only shifts a signal, so one set of weights orders any retriever's queries.
"""

import numpy as np

from pdqpp.predictors import prefixes
from pdqpp.predictors.coherence import directions
from pdqpp.predictors.opinions import TOP, shortlist
from pdqpp.predictors.projection import pdqpp
from pdqpp.text.words import content_words

Array = np.ndarray
Signals = dict[str, float]

_DEPTH = 100
_LEADERS = 5  # results that stand for the topic
_DISCOUNTS = 1 / np.log2(np.arange(2, TOP + 2))


def plain_signals(scores: Array, query: Array, docs: Array, text: str, bm25: Array) -> Signals:
    scores, docs, bm25 = scores[:_DEPTH], docs[:_DEPTH], bm25[:_DEPTH]
    if scores[0] - scores[:TOP][-1] <= 1e-12 * abs(scores[0]):
        return {}  # the retriever has not ordered them
    spreads, units = prefixes.deviations(scores), directions(docs)
    pivots, half = (np.array(min(size, len(docs))) for size in (_LEADERS, _DEPTH // 2))
    terms = np.float64(len(content_words(text)))
    both = _standard(scores) + _standard(bm25)
    leading = 1.0 * (np.arange(len(docs)) < _LEADERS)
    return {
        "spread-10": np.log(spreads[:TOP][-1]),
        "spread-100": np.log(spreads[-1]),
        "pdqpp": -np.log(-pdqpp.function(query, docs, pivots, half, half)),
        "bm25-first": bm25[0] / terms,
        "bm25-gain": (_top_mean(bm25) - bm25.mean()) / np.sqrt(terms),
        "bm25-ndcg": _expected_ndcg(bm25),
        "bm25-standard-ndcg": _expected_ndcg(_standard(bm25)),
        "cluster-ndcg": _expected_ndcg(_likeness(units, leading)),
        "consensus": _expected_dcg((both + _likeness(units, _softmax(both))) / 3),
    }


def reranker_signals(scores: Array, bm25: Array, reranked: Array) -> Signals:
    """`reranked` holds the logits of the shortlist."""
    listed = shortlist(bm25)
    both = sum(_standard(opinion, _DEPTH)[listed] for opinion in (scores, bm25))
    others = reranked[TOP:]
    return {
        # Logits of results differ by ten or so. Undivided, the softmax would see one result only.
        "reranker-dcg": _expected_dcg(reranked / 4),
        "reranker-gain": _top_mean(reranked) - others.mean() if len(others) else np.nan,
        "reranker-consensus": _expected_dcg((reranked + both) / 4),
    }


def _expected_dcg(opinion: Array) -> float:
    """If one result is relevant, and the opinion's softmax says which."""
    return _discounted(_softmax(opinion))


def _expected_ndcg(opinion: Array) -> float:
    """If the opinion's softmax were the gains. One that likes all results alike says nothing."""
    gains = _softmax(opinion)
    return _discounted(gains) / _discounted(np.sort(gains)[::-1]) if np.ptp(gains) else np.nan


def _likeness(units: Array, weights: Array) -> Array:
    """Each result's weighted mean cosine with the other results, in standard scores."""
    others = np.maximum(weights.sum() - weights, 1e-9)
    return _standard((units @ (weights @ units) - weights * units.any(axis=1)) / others)


def _standard(values: Array, depth: int | None = None) -> Array:
    mean, spread = values[:depth].mean(), values[:depth].std()
    return (values - mean) / spread if spread > 1e-12 * abs(mean) else np.zeros(len(values))


def _softmax(values: Array) -> Array:
    powers = np.exp(values - values.max())
    return powers / powers.sum()


def _discounted(gains: Array) -> float:
    return gains[:TOP] @ _DISCOUNTS[: len(gains)]


def _top_mean(values: Array) -> float:
    return _discounted(values) / _DISCOUNTS[: len(values)].sum()
