"""The files of a cell, opened as the evidence that predictors ask for."""

from collections.abc import Callable, Mapping, Set
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.topics import Topics
from pdqpp.predictors.opinions import bm25_scores
from pdqpp.predictors.scoring import RunEvidence
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.probes import Found
from pdqpp.storage import read_json


def open_evidence(pool: Pool, files: Mapping[str, str], needs: Set[str]) -> RunEvidence:
    """`files` is what `Reads.evidence` lists. Heavy libraries load only when needed."""
    paths = {name: Path(file) for name, file in files.items()}
    evidence: dict[str, Callable[[str], Any]] = {"scores": pool.scores_of}
    if "text" in needs:
        evidence["text"] = Topics.load(paths["topics"]).queries.__getitem__
    if "scope" in paths:
        evidence["scope"] = read_json(paths["scope"]).__getitem__
    if "search" in paths:
        found = Found.load(paths["search"], perturbed="perturbed" in needs)
        evidence["query"] = lambda q: found.queries[found.place_of[q]].astype(np.float64)
        evidence["centroid"] = lambda _: found.centroid.copy()
        evidence["variants"] = found.variants_of
        evidence["perturbed"] = lambda q: partial(found.perturbed_of, q)
    if "docs" in paths:
        vectors = np.asarray(np.load(paths["docs"], mmap_mode="r"))
        evidence["docs"] = lambda q: vectors[pool.rows_of(q)]
    if "terms" in paths:
        from pdqpp.text.retrieved import RetrievedTerms

        terms = RetrievedTerms.load(paths["terms"])
        evidence["terms"] = lambda q: terms.of(pool.place_of[q], pool.rows_of(q))
        evidence["bm25"] = lambda q: bm25_scores(evidence["terms"](q))
    if "reranked" in paths:
        with np.load(paths["reranked"]) as saved:
            logits = np.split(saved["logits"], saved["ends"])
        evidence["reranked"] = lambda q: logits[pool.place_of[q]].copy()
    if "corpus" in paths:
        from pdqpp.collections.corpus import Corpus

        corpus = Corpus(paths["corpus"])
        numbers = corpus.require(pool.doc_ids)
        evidence["doc_texts"] = lambda q: corpus.texts_of(numbers[pool.rows_of(q)])
    for kind in paths.keys() & {"bi_encoder", "cross_encoder"}:
        from pdqpp.training.bertqpp import PairScorer

        evidence[kind] = partial(_same, PairScorer.load(kind, paths[kind]))
    return evidence


def _same(value: Any, _query_id: str) -> Any:
    return value
