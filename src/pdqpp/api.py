"""`pdqpp.predict`: one query or a batch, from whatever the caller's retriever returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pdqpp.errors import InputError, within
from pdqpp.predictors.declaration import Predictor
from pdqpp.predictors.given import evidence_from
from pdqpp.predictors.registry import find
from pdqpp.predictors.scoring import DEFAULT_SEED, score_query

if TYPE_CHECKING:
    from pdqpp.text.counts import TermStatistics

# How deeply each argument nests for one query. A batch nests one level more.
_NESTING = {
    "scores": 1,
    "query": 1,
    "docs": 2,
    "text": 0,
    "doc_texts": 1,
    "doc_ids": 1,
    "query_id": 0,
    "bm25": 1,
    "scope": 0,
}


def predict(
    name: str | Predictor | Callable[..., float],
    /,
    *,
    scores: ArrayLike | None = None,
    query: ArrayLike | None = None,
    docs: ArrayLike | None = None,
    centroid: ArrayLike | None = None,
    text: str | Sequence[str] | None = None,
    doc_texts: Sequence[str] | Sequence[Sequence[str]] | None = None,
    statistics: "TermStatistics | None" = None,
    scope: ArrayLike | None = None,
    doc_ids: Sequence[Any] | None = None,
    variants: Sequence[Any] | None = None,
    search: Callable[[np.ndarray], ArrayLike] | None = None,
    bm25: ArrayLike | Mapping[Any, float] | Sequence[Mapping[Any, float]] | None = None,
    reranker: Callable[[list[tuple[str, str]]], ArrayLike] | None = None,
    query_id: str | Sequence[str] | None = None,
    distances: bool = False,
    form: str = "paper",
    seed: int = DEFAULT_SEED,
    **parameters: Any,
) -> Any:
    """Predict how well a search did. Higher is better, and NaN means undefined.

    One query gives a float. With a leading axis on the per-query arguments, a batch gives an
    array; its lists may differ in length. `pdqpp list` shows what each predictor needs.

    scores: of the results. Without them they are `docs @ query`.
    query, docs, centroid: the vectors of the query and its results, and the corpus's mean vector.
    text, doc_texts, statistics: the texts of the query and its results, and the corpus's terms.
    scope: for QS, the share of the corpus's documents that have any of the query's terms.
    doc_ids, variants: for WRIG, the results' ids and a (doc_ids, scores) pair per other wording.
    search: for DenseQPP, a function from a matrix of vectors to a matrix of ranked ids.
    bm25: for Fusion, each result's BM25 score; or, with `doc_ids`, BM25's own list as id → score.
    reranker: for Fusion-CE, a function from (query, document) texts to logits: `pdqpp.Reranker()`.
    query_id, seed: they seed the predictors that draw random numbers.
    distances: smaller `scores` are better.
    """
    predictor = find(name).in_form(form)
    if taken := predictor.parameters.keys() & _OWN_ARGUMENTS:
        raise InputError(
            f"{predictor.name} cannot have a parameter called {min(taken)!r} here; rename it"
        )
    setting = predictor.setting(parameters)
    shared: dict[str, Any] = {"centroid": centroid, "statistics": statistics, "seed": seed}
    shared |= {"search": search, "reranker": reranker}
    values: tuple[Any, ...] = (scores, query, docs, text, doc_texts, doc_ids, query_id, bm25, scope)
    own = {key: value for key, value in zip(_NESTING, values, strict=True) if value is not None}
    batched = [key for key, value in own.items() if _nesting(value) > _NESTING[key]]
    if variants is not None:
        own["variants"] = variants

    def one(given: dict[str, Any]) -> float:
        evidence, results = evidence_from(predictor, shared | given, distances)
        return float(score_query(predictor, setting, evidence, results)[0])

    if not batched:
        return one(own)
    sizes = {key: len(own[key]) for key in own if key in batched or key == "variants"}
    singles = [key for key in own if key not in sizes]
    if singles and all(sizes[key] == 1 for key in batched):  # as from encode([text])
        return one(own | {key: next(iter(own[key])) for key in batched})
    if singles:
        raise InputError(f"`{batched[0]}` is a batch, but `{singles[0]}` is for one query")
    if len(set(sizes.values())) > 1:
        raise InputError(f"the arguments hold different numbers of queries: {sizes}")
    predictions = []
    for at, row in enumerate(zip(*own.values(), strict=True)):
        with within(f"query {at} of the batch"):
            predictions.append(one(dict(zip(own, row, strict=True))))
    return np.array(predictions)


_OWN_ARGUMENTS = set(predict.__kwdefaults__ or ())


def _nesting(value: Any) -> int:
    if isinstance(value, str | bytes) or not hasattr(value, "__len__"):
        return 0
    if hasattr(value, "ndim") and getattr(value, "dtype", None) != object:  # noqa: E721
        return value.ndim
    # An empty result list says nothing about how deep the others nest.
    filled = (item for item in value if not isinstance(item, list | tuple) or item)
    return 1 + _nesting(next(filled, next(iter(value), 0)))
