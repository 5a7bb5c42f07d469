"""Checking what a Python caller gave for one query, and turning it into evidence."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pdqpp import limits
from pdqpp.errors import InputError, first_line
from pdqpp.predictors import opinions
from pdqpp.predictors.declaration import NEEDS, Predictor
from pdqpp.predictors.scoring import query_rng
from pdqpp.predictors.stability import Variant, perturb, places_in

# The arguments of `pdqpp.predict` that meet a need, where they are not named after it.
ARGUMENTS = {
    "terms": ("text", "doc_texts", "statistics"),
    "perturbed": ("query", "search"),
    "variants": ("doc_ids", "variants"),
    "reranked": ("text", "doc_texts", "reranker"),
    "rng": (),
}
_OTHERWISE = {
    "scores": ", or `query` and `docs`",
    "bm25": ", or `text`, `doc_texts` and `statistics`",
}
_PER_RESULT = ("scores", "docs", "doc_texts", "doc_ids", "bm25")
_NUMBERS = ("scores", "docs", "bm25")
_FAISS_PADDING = float(np.finfo(np.float32).max)  # the score of a hit that does not exist


def evidence_from(
    predictor: Predictor, given: Mapping[str, Any], distances: bool
) -> tuple[dict[str, Any], int | None]:
    """The evidence in rank order, and the number of results."""
    evidence = {name: value for name, value in given.items() if value is not None}
    if distances and "centroid" in predictor.needs:
        raise InputError(f"{predictor.name} compares inner products, so it cannot use distances")
    if _is_series_by_id(evidence.get("bm25")):
        evidence["bm25"] = evidence["bm25"].to_dict()
    if isinstance(evidence.get("bm25"), Mapping):
        evidence["bm25"] = opinions.bm25_of_results(evidence["bm25"], evidence.get("doc_ids"))
    _read_vectors(evidence, distances)
    _require(predictor, evidence)
    results = _put_in_order(evidence, distances, check_direction=given.get("scores") is not None)

    def rng() -> np.random.Generator:
        return query_rng(evidence["seed"], str(evidence.get("query_id", "")))

    if not isinstance(evidence.get("text", ""), str):
        raise InputError(f"`text` must be a string, not {type(evidence['text']).__name__}")
    if "rng" in predictor.needs:
        evidence["rng"] = rng()
    counts_bm25 = "bm25" in predictor.needs and "bm25" not in evidence
    if "terms" in predictor.needs or counts_bm25:
        from pdqpp.text.retrieved import RetrievedTerms

        texts = evidence["doc_texts"]
        counted = RetrievedTerms.count([evidence["text"]], texts, evidence["statistics"])
        evidence["terms"] = counted.of(0, np.arange(len(texts)))
    if counts_bm25:
        evidence["bm25"] = opinions.bm25_scores(evidence["terms"])
    if "reranked" in predictor.needs:
        pairs = opinions.shortlisted_pairs(*(evidence[n] for n in ("text", "doc_texts", "bm25")))
        evidence["reranked"] = opinions.reranked(evidence["reranker"], pairs)
    if "variants" in predictor.needs:
        first = np.array(evidence["doc_ids"])
        evidence["variants"] = [_variant(first, pair, distances) for pair in evidence["variants"]]
    if "perturbed" in predictor.needs:
        query, search = evidence["query"].astype(np.float32), evidence["search"]
        first = np.asarray(search(query[None]))[0]
        first = first[first != -1] if first.dtype.kind == "i" else first  # FAISS pads with -1
        evidence["perturbed"] = lambda sigma: places_in(
            first, np.asarray(search(perturb(query, sigma, rng())))
        )
        results = len(first)
    return evidence, results


def _is_series_by_id(value: Any) -> bool:
    """A column of a pandas data frame is in the order of its rows, and has their numbers."""
    return hasattr(value, "to_dict") and any(isinstance(label, str) for label in value.index)


def _read_vectors(evidence: dict[str, Any], distances: bool) -> None:
    for name, axes in (("scores", 1), ("query", 1), ("docs", 2), ("centroid", 1), ("bm25", 1)):
        if name in evidence:
            evidence[name] = _numbers(evidence[name], name, axes)
    vectors = [name for name in ("query", "docs", "centroid") if name in evidence]
    widths = {name: evidence[name].shape[-1] for name in vectors if len(evidence[name])}
    if len(set(widths.values())) > 1:
        raise InputError(f"the vectors differ in their dimensions: {widths}")
    if "scores" in evidence:
        evidence["scores"] = -evidence["scores"] if distances else evidence["scores"]
    elif "query" in evidence and "docs" in evidence:
        docs = evidence["docs"]
        evidence["scores"] = docs @ evidence["query"] if len(docs) else np.empty(0)


def _numbers(value: Any, name: str, axes: int) -> np.ndarray:
    if hasattr(value, "detach"):  # a tensor, perhaps with gradients or in bfloat16
        value = value.detach().cpu().double().numpy()
    try:
        narrow = name == "docs" and getattr(value, "dtype", None) == np.float32
        array = np.asarray(value) if narrow else np.array(value, np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"`{name}` must be numbers in equal rows: {first_line(error)}") from None
    if array.ndim != axes and array.shape != (0,):
        kind = "a list of numbers" if axes == 1 else "one vector per result"
        raise InputError(f"`{name}` must be {kind}, not of shape {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"`{name}` holds NaN or infinity")
    return array


def _require(predictor: Predictor, evidence: Mapping[str, Any]) -> None:
    for need in predictor.needs:
        if need.endswith("_encoder"):
            raise InputError(f"{predictor.name} needs {NEEDS[need]}, which only the workflow makes")
        if need == "bm25" and evidence.keys() >= set(ARGUMENTS["terms"]):
            continue
        if missing := [name for name in ARGUMENTS.get(need, (need,)) if name not in evidence]:
            other = _OTHERWISE.get(need, "")
            wanted = " and ".join(f"`{name}`" for name in missing)
            raise InputError(f"{predictor.name} needs {NEEDS[need]}: pass {wanted}{other}")


def _put_in_order(evidence: dict[str, Any], distances: bool, check_direction: bool) -> int | None:
    lengths = {name: len(evidence[name]) for name in _PER_RESULT if name in evidence}
    if len(set(lengths.values())) > 1:
        raise InputError(f"the arguments hold different numbers of results: {lengths}")
    if max(lengths.values(), default=0) > limits.DEPTH:
        raise InputError(f"a query may have {limits.DEPTH:,} results at most")
    if "scores" not in evidence:
        return next(iter(lengths.values()), None)
    scores = evidence["scores"]
    real = np.flatnonzero(np.abs(scores) != _FAISS_PADDING)
    steps = np.diff(scores[real])
    if (steps > 0).any() or len(real) < len(scores):
        if check_direction and (steps > 0).any() and (steps >= 0).all():
            raise InputError(
                "`scores` fall down the list, so they are not distances"
                if distances
                else "`scores` rise down the list. If they are distances, pass distances=True"
            )
        order = real[np.argsort(-scores[real], kind="stable")]
        for name in lengths:
            value = evidence[name]
            evidence[name] = np.asarray(value, None if name in _NUMBERS else object)[order]
    return len(real)


def _variant(first: np.ndarray, pair: Any, distances: bool) -> Variant:
    if len(pair) != 2:
        raise InputError("each of `variants` must be a pair of document ids and scores")
    ranking = {"doc_ids": pair[0], "scores": pair[1]}
    _read_vectors(ranking, distances)
    _put_in_order(ranking, distances, check_direction=True)
    return Variant(places_in(first, np.array(ranking["doc_ids"])), ranking["scores"])
