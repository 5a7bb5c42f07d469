"""The files of one run, opened as the evidence that predictors ask for."""

from collections.abc import Callable
from dataclasses import field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.pipeline.job import CachedJob
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.predictors.opinions import bm25_scores
from pdqpp.predictors.scoring import RunEvidence
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.probes import Found
from pdqpp.storage import read_json


class Evidence(Record):
    """It holds only what its reader needs, so heavy libraries load only when they must."""

    pool: Path
    topics: TopicsJob | None = None
    corpus: CorpusJob | None = None
    search: CachedJob | None = None
    with_noisy_copies: bool = False
    docs: Path | None = None
    terms: Path | None = None
    scope: CachedJob | None = None
    reranked: CachedJob | None = None
    trained: dict[str, CachedJob] = field(default_factory=dict)

    def open(self) -> tuple[Pool, RunEvidence]:
        pool = Pool.load(self.pool)
        evidence: dict[str, Callable[[str], Any]] = {"scores": pool.scores_of}
        if self.topics:
            evidence["text"] = self.topics.queries().__getitem__
        if self.corpus:
            corpus = self.corpus.open()
            numbers = corpus.require(pool.doc_ids)
            evidence["doc_texts"] = lambda q: corpus.texts_of(numbers[pool.rows_of(q)])
        if self.search:
            found = Found.load(self.search.path, perturbed=self.with_noisy_copies)
            evidence["query"] = lambda q: found.queries[found.place_of[q]].astype(np.float64)
            evidence["centroid"] = lambda _: found.centroid.copy()
            evidence["variants"] = found.variants_of
            evidence["perturbed"] = lambda q: partial(found.perturbed_of, q)
        if self.docs:
            vectors = np.asarray(np.load(self.docs, mmap_mode="r"))
            evidence["docs"] = lambda q: vectors[pool.rows_of(q)]
        if self.terms:
            from pdqpp.text.retrieved import RetrievedTerms

            terms = RetrievedTerms.load(self.terms)
            evidence["terms"] = lambda q: terms.of(pool.place_of[q], pool.rows_of(q))
            evidence["bm25"] = lambda q: bm25_scores(evidence["terms"](q))
        if self.scope:
            evidence["scope"] = read_json(self.scope.path).__getitem__
        if self.reranked:
            with np.load(self.reranked.path) as saved:
                logits = np.split(saved["logits"], saved["ends"])
            evidence["reranked"] = lambda q: logits[pool.place_of[q]].copy()
        for kind, model in self.trained.items():
            from pdqpp.training.bertqpp import PairScorer

            evidence[kind] = partial(_same, PairScorer.load(kind, model.path))
        return pool, evidence


def _same(value: Any, _query_id: str) -> Any:
    return value
