"""Searching: shard by shard for vectors, and in one job for retrievers that take texts."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pdqpp.pipeline.job import CachedJob, Resources
from pdqpp.pipeline.records import members
from pdqpp.pipeline.stages.collections import CorpusJob, QueryTexts
from pdqpp.pipeline.stages.encoding import BuildIndex, EncodeQueries
from pdqpp.pipeline.stages.runs import Retrieval
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.probes import Found, Probes
from pdqpp.retrieval.shards import open_shard
from pdqpp.storage import read_json

_TIMED_DEPTH = 10


class Search(CachedJob, Retrieval):
    """A retrieval that is worth keeping. It saves what it `Found`."""

    shelf, file = "searches", "hits.npz"
    corpus: CorpusJob
    variants: QueryTexts | None

    def pool(self) -> Pool:
        found = Found.load(self.path)
        return Pool.of_hits(found.query_ids.tolist(), found.rankings, self.corpus.open())

    def searches(self, corpus: CorpusJob | None) -> bool:
        return self.corpus is corpus

    def variant_owners(self) -> list[int]:
        """The place of each variant's query."""
        return read_json(self.variants.path)["owners"] if self.variants else []

    def own_documents(self) -> np.ndarray | None:
        """For each query, the number of the document that it must not find, or -1."""
        topics = self.topics.load()
        if not topics.self_hits:
            return None
        return self.corpus.open().numbers_of([topics.self_hits.get(q, "") for q in topics.queries])


class SearchIndex(CachedJob):
    """What a retriever that takes texts makes of a whole corpus."""

    rule = "build_search_index"
    corpus: CorpusJob


class SearchTexts(Search):
    rule = "search_texts"

    def ranker(self) -> Callable[[Sequence[str], int], np.ndarray]:
        """A function from texts and a depth to packed hits."""
        raise NotImplementedError

    def run(self) -> None:
        wordings = list(self.variants.queries().values()) if self.variants else []
        asked = self.topics.queries(), wordings, self.variant_owners()
        Found.of_texts(self.ranker(), *asked, self.depth, self.own_documents()).save(self.path)

    def timed(self) -> dict[str, Any]:
        return {"search": self}

    def answerer(self) -> Callable[[list[str]], object]:
        rank = self.ranker()
        return lambda texts: rank(texts, _TIMED_DEPTH)


class MergeSearch(Search):
    rule = "merge_search"
    index: BuildIndex
    queries: CachedJob
    variant_vectors: CachedJob | None
    sigmas: list[float]
    seed: int

    def parts(self) -> list["SearchShard"]:
        same: Any = members(self)
        return [SearchShard(**same, shard=at) for at in range(self.corpus.shards)]

    def resources(self) -> Resources:
        return Resources(mem_mb=4000 + self.corpus.documents // 2000)

    def run(self) -> None:
        from pdqpp.retrieval.search import merge_parts

        parts = [part.path for part in self.parts()]
        found = merge_parts(
            self.index.open(), self.probes(), parts, self.depth, self.own_documents()
        )
        found.save(self.path)

    def probes(self) -> Probes:
        queries = open_shard(self.queries.path, verify=True)
        variants = queries[:0]
        if self.variant_vectors:
            variants = open_shard(self.variant_vectors.path, verify=True)
        owners = np.array(self.variant_owners(), int)
        return Probes(
            list(self.topics.queries()), queries, variants, owners, self.sigmas, self.seed
        )

    def vector_index(self) -> BuildIndex:
        return self.index

    def timed(self) -> dict[str, Any]:
        # Two jobs, because torch and faiss never share a process.
        is_encoded = isinstance(self.queries, EncodeQueries)
        return {"encoding": self.queries, "search": self} if is_encoded else {}

    def answerer(self) -> Callable[[list[str]], object]:
        from pdqpp.retrieval.search import search

        index, vectors = self.index.open(), open_shard(self.queries.path)
        # Exact search takes as long for one vector as for another.
        return lambda texts: search(index, vectors[: len(texts)], _TIMED_DEPTH)


class SearchShard(MergeSearch):
    """One shard's part of a search."""

    rule, shelf, file = "search_shard", "search-parts", "hits"
    is_temporary = True
    shard: int

    def parts(self) -> list["SearchShard"]:
        return []

    def resources(self) -> Resources:
        rows = self.corpus.documents // self.corpus.shards
        minutes = 15 + rows * (1 + len(self.sigmas)) // 50_000
        threads, mem_mb = min(8, 1 + rows // 25_000), 3000 + rows * 4096 // 1_000_000
        return Resources(
            threads=threads, mem_mb=mem_mb, minutes=minutes, gpu="faiss", gpu_minutes=minutes
        )

    def run(self) -> None:
        from pdqpp.retrieval.search import save_part

        depth = self.depth + (self.own_documents() is not None)
        save_part(self.path, self.index.open(), self.shard, self.probes(), depth)
