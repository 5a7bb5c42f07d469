"""The files named on the command line, as evidence. Each is read when first needed."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.errors import InputError, within
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.runs import NO_RESULTS, Run, read_run, without_self_hits
from pdqpp.formats.texts import read_queries, read_texts
from pdqpp.formats.vectors import GivenVectors, locate_vectors
from pdqpp.predictors.declaration import NEEDS, Grid, Predictor, settings_of
from pdqpp.predictors.opinions import bm25_scores, shortlisted_pairs
from pdqpp.predictors.scoring import score_run
from pdqpp.retrieval.pool import Pool

_OPTIONS = {
    "scores": (),
    "rng": (),
    "text": ("queries",),
    "doc_texts": ("corpus",),
    "terms": ("queries", "corpus"),
    "bm25": ("queries", "corpus"),
    "reranked": ("queries", "corpus", "reranker"),
    "query": ("query_vectors",),
    "docs": ("doc_vectors",),
    "centroid": ("doc_vectors",),
}

Lookup = Callable[[str], Any]


def note(message: str) -> None:
    print(f"pdqpp: {message}", file=sys.stderr)


def open_run(path: Path, options: Namespace) -> Run:
    run = read_run(path, options.distances)
    if options.drop_self_hits:
        return without_self_hits(run, {query_id: query_id for query_id in run})
    if options.drop_self_hits is None and options.queries and options.corpus:
        return without_self_hits(run, {q: q for q in _copies_found(run, options)})
    return run


def _copies_found(run: Run, options: Namespace) -> list[str]:
    """The queries that found a document with their own id and text."""
    namesakes = {query_id for query_id, ranking in run.items() if query_id in ranking.doc_ids}
    queries = read_queries(options.queries) if namesakes else {}
    if not (namesakes := namesakes & queries.keys()):
        return []
    documents = (one for one in read_texts(options.corpus) if one.id in namesakes)
    return [one.id for one in documents if one.repeats(queries[one.id])]


class Inputs:
    def __init__(self, options: Namespace, run: Run, query_ids: Sequence[str]) -> None:
        self.options, self.run, self.query_ids = options, run, list(query_ids)
        for name in ("queries", "corpus", "query_vectors", "query_ids", "doc_vectors", "doc_ids"):
            if (path := getattr(options, name)) and not path.exists():
                raise InputError(f"--{name.replace('_', '-')}: {path} does not exist")

    def lack(self, predictor: Predictor) -> str | None:
        """Why the predictor cannot run on these inputs, if so."""
        for need in predictor.needs:
            if need not in _OPTIONS:
                return f"{NEEDS[need]}, which `pdqpp run` provides"
            if absent := [name for name in _OPTIONS[need] if not getattr(self.options, name)]:
                flags = " and ".join(f"--{name.replace('_', '-')}" for name in absent)
                return f"{NEEDS[need]}: give {flags}"
        if "centroid" in predictor.needs and self.options.distances:
            return "inner products, not distances"
        if "centroid" in predictor.needs and not self._has_all_vectors():
            return f"{NEEDS['centroid']}, and --doc-vectors seems to hold only part of it"
        return None

    def predict(self, predictor: Predictor, grid: Grid) -> Predictions:
        if lack := self.lack(predictor):
            raise InputError(f"{predictor.name} needs {lack}")
        needs = {"scores", *predictor.needs} - {"rng"}
        evidence = {need: getattr(self, need) for need in needs}
        values = score_run(predictor, grid, self.query_ids, evidence, self.options.seed)
        return Predictions(settings_of(grid), self.query_ids, values)

    def scores(self, query_id: str) -> np.ndarray:
        return self.run.get(query_id, NO_RESULTS).scores.copy()

    def text(self, query_id: str) -> str:
        return self._texts[query_id]

    def doc_texts(self, query_id: str) -> list[str]:
        return [self._corpus[0][row] for row in self._pool.rows_of(query_id)]

    @cached_property
    def terms(self) -> Lookup:
        from pdqpp.text.retrieved import RetrievedTerms

        texts, statistics, _ = self._corpus
        counted = RetrievedTerms.count(list(map(self.text, self.query_ids)), texts, statistics)
        return lambda q: counted.of(self._pool.place_of[q], self._pool.rows_of(q))

    def bm25(self, query_id: str) -> np.ndarray:
        return bm25_scores(self.terms(query_id))

    @cached_property
    def reranked(self) -> Lookup:
        from pdqpp.cli.reranking import rerank_apart

        ids = self.query_ids
        asked = [shortlisted_pairs(self.text(q), self.doc_texts(q), self.bm25(q)) for q in ids]
        return dict(zip(ids, rerank_apart(self.options.reranker, asked), strict=True)).__getitem__

    @cached_property
    def query(self) -> Lookup:
        given = GivenVectors(*locate_vectors(self.options.query_vectors, self.options.query_ids))
        if self.options.doc_vectors and given.dimension != self._doc_vectors.dimension:
            raise InputError(
                f"the queries have {given.dimension} dimensions and the documents "
                f"{self._doc_vectors.dimension}"
            )
        answered = [query_id for query_id in self.query_ids if query_id in self.run]
        vectors = dict(zip(answered, given.take(given.rows_of(answered)), strict=True))
        return lambda q: vectors.get(q, np.zeros(given.dimension)).astype(np.float64)

    @cached_property
    def docs(self) -> Lookup:
        rows = self._doc_vectors.rows_of(self._pool.doc_ids)
        return lambda q: self._doc_vectors.take(rows[self._pool.rows_of(q)])

    @cached_property
    def centroid(self) -> Lookup:
        mean = self._doc_vectors.mean()
        return lambda _: mean.copy()

    def _has_all_vectors(self) -> bool:
        if self.options.corpus:
            return len(self._doc_vectors.ids) >= self._corpus[2]
        # Vectors that were exported for this run alone would give the centroid of its results.
        retrieved = {doc for ranking in self.run.values() for doc in ranking.doc_ids}
        return len(self._doc_vectors.ids) > len(retrieved)

    @cached_property
    def _pool(self) -> Pool:
        return Pool.of(self.run, self.query_ids)

    @cached_property
    def _doc_vectors(self) -> GivenVectors:
        return GivenVectors(*locate_vectors(self.options.doc_vectors, self.options.doc_ids))

    @cached_property
    def _texts(self) -> Mapping[str, str]:
        texts = read_queries(self.options.queries)
        if missing := [q for q in self.query_ids if q in self.run and q not in texts]:
            raise InputError(
                f"{self.options.queries} lacks {len(missing)} of the run's queries, "
                f"such as {missing[0]!r}"
            )
        return dict.fromkeys(self.query_ids, "") | texts

    @cached_property
    def _corpus(self) -> tuple[list[str], Any, int]:
        """The texts of the retrieved documents, the term statistics, and the corpus's size."""
        from pdqpp.collections.corpus import Corpus, export_corpus
        from pdqpp.text.counts import TermStatistics

        with tempfile.TemporaryDirectory() as folder:
            manifest = Path(folder) / "corpus.json"
            export_corpus(lambda: read_texts(self.options.corpus), manifest, shards=1)
            corpus = Corpus(manifest)
            with within(str(self.options.corpus)):
                texts = corpus.texts_of(corpus.require(self._pool.doc_ids))
            return texts, TermStatistics.of_blocks(corpus.text_blocks(0)), corpus.size
