"""Second opinions on a ranking: which results to ask about, and what the answers imply."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pdqpp.errors import InputError
from pdqpp.text.terms import Terms

Pair = tuple[str, str]
TOP = 10  # results that the user sees
_CHALLENGERS = 10  # results from further down that a reranker reads too
_K1, _B = 0.9, 0.4


def bm25_scores(terms: Terms) -> np.ndarray:
    """Lucene's BM25 of each result, with the statistics of the whole corpus."""
    frequencies, df = terms.counts[:, terms.query].toarray(), terms.df[terms.query]
    lengths = terms.lengths[:, None] * terms.documents / max(terms.tokens, 1)
    idf = np.log1p((terms.documents - df + 0.5) / (df + 0.5))
    return frequencies / (frequencies + _K1 * (1 - _B + _B * lengths)) @ idf


def places(opinion: np.ndarray) -> np.ndarray:
    """How many results the opinion likes at least as much as each one, itself included."""
    return np.searchsorted(np.sort(-opinion), -opinion, side="right")


def shortlist(bm25: np.ndarray) -> np.ndarray:
    """The top results, then those below them that the retriever and BM25 together like best."""
    ranks = np.arange(len(bm25))
    fused = 1 / (TOP + ranks + 1) + 1 / (TOP + places(bm25))
    challengers = TOP + np.argsort(-fused[TOP:], kind="stable")[:_CHALLENGERS]
    return np.concatenate([ranks[:TOP], challengers])


def shortlisted_pairs(text: str, doc_texts: Sequence[str], bm25: np.ndarray) -> list[Pair]:
    """What a reranker is asked about one query."""
    return [(text, doc_texts[at]) for at in shortlist(bm25)]


def reranked(reranker: Callable[[list[Pair]], Any], pairs: list[Pair]) -> np.ndarray:
    """The logits from a caller's own reranker."""
    if not callable(reranker):
        raise InputError("`reranker` must be a function of text pairs, such as pdqpp.Reranker()")
    logits = np.array(reranker(pairs) if pairs else [], np.float64)
    if logits.shape != (len(pairs),) or not np.isfinite(logits).all():
        raise InputError(f"`reranker` must return a finite number for each of {len(pairs)} pairs")
    if len(logits) > TOP and logits.min() >= 0 and logits.max() <= 1 and np.ptp(logits) > 0:
        raise InputError("`reranker` must return logits, and these look like probabilities")
    return logits


def bm25_of_results(listed: Mapping[Any, float], doc_ids: Sequence[Any] | None) -> list[float]:
    """From BM25's own list. A result that it lacks scores as the last that it has."""
    if doc_ids is None:
        raise InputError("`bm25` maps ids to scores, so it needs `doc_ids`")
    ids = doc_ids.tolist() if hasattr(doc_ids, "tolist") else doc_ids
    if listed and ids and isinstance(ids[0], str) != isinstance(first := next(iter(listed)), str):
        raise InputError(f"`doc_ids` look like {ids[0]!r}, but the ids in `bm25` like {first!r}")
    floor = min(listed.values(), default=0.0)
    return [listed.get(doc, floor) for doc in ids]
