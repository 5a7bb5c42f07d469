"""Exact inner-product search whose result does not depend on shards, batches or hardware.

FAISS proposes candidates in float32. They are scored again in float64 and rounded once. Each shard
also reports a *ceiling* on the scores it did not return, so the merge can prove its answer.
"""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import faiss
import numpy as np

from pdqpp.errors import InputError
from pdqpp.retrieval import hits
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.probes import Found, Probes
from pdqpp.retrieval.shards import open_shard, read_sidecar
from pdqpp.storage import atomic

_GPU_NEIGHBOURS = 2048  # the most that faiss-gpu returns
_CELLS = 4_000_000  # numbers held per batch


@dataclass(frozen=True)
class ShardHits:
    hits: np.ndarray  # queries × candidates, packed
    ceilings: np.ndarray  # per query; -inf if the shard had no more documents


def share_of(depth: int, shards: int) -> int:
    """How many candidates to ask of a shard: its share of the depth, and a wide margin."""
    share = depth / shards
    return math.ceil(min(depth, share + 5 * math.sqrt(share))) + 16


def search_shard(index: Index, shard: int, queries: np.ndarray, count: int) -> ShardHits:
    docs, numbers = open_shard(index.shards[shard]), index.corpus.shard_numbers(shard)
    found = np.empty((len(queries), min(count, len(docs))), np.int64)
    ceilings = np.full(len(queries), -np.inf)
    if len(docs) <= 16 * count:
        # Scoring so few documents in float64 is cheaper than choosing among them first.
        exact = docs.astype(np.float64).T
        for batch in _batches(len(queries), len(docs)):
            top = hits.best(hits.pack(queries[batch] @ exact, numbers), count)
            found[batch] = top
            if len(docs) > count:
                ceilings[batch] = hits.scores_of(top[:, -1])
        return ShardHits(found, ceilings)

    # Rounding errors add up like a random walk; this is many times their typical size.
    slack = np.finfo(np.float32).eps * math.sqrt(docs.shape[1])
    slack *= read_sidecar(index.shards[shard]).longest
    for batch in _batches(len(queries), count):
        rough, rows = _nearest(queries[batch], docs, count)
        exact_queries = queries[batch].astype(np.float64)
        scores = [docs[top] @ query for query, top in zip(exact_queries, rows, strict=True)]
        found[batch] = hits.pack(np.array(scores), numbers[rows])
        ceilings[batch] = rough.min(axis=1) + slack * np.linalg.norm(exact_queries, axis=1)
    return ShardHits(found, ceilings)


def merge(index: Index, queries: np.ndarray, parts: Sequence[ShardHits], depth: int) -> np.ndarray:
    """The packed top hits over all shards. A shard that may hide a better one is asked again."""
    depth = min(depth, index.corpus.size)
    top = hits.best(np.hstack([part.hits for part in parts]), depth)
    for shard, part in enumerate(parts):
        count, ceilings = part.hits.shape[1], part.ceilings.copy()
        while (unsure := np.flatnonzero(ceilings >= hits.scores_of(top[:, -1]))).size:
            count *= 4
            deeper = search_shard(index, shard, queries[unsure], count)
            both = np.sort(np.hstack([top[unsure], deeper.hits]), axis=1)
            both[:, 1:][np.diff(both, axis=1) == 0] = hits.NO_HIT
            top[unsure], ceilings[unsure] = hits.best(both, depth), deeper.ceilings
    return top


def search(index: Index, queries: np.ndarray, depth: int) -> np.ndarray:
    """All steps in one process."""
    count = share_of(depth, len(index.shards))
    parts = [search_shard(index, shard, queries, count) for shard in range(len(index.shards))]
    return merge(index, queries, parts, depth)


def save_part(path: Path, index: Index, shard: int, probes: Probes, depth: int) -> None:
    """What one shard finds: two arrays for each block of probes, one after the other."""
    if probes.queries.shape[1] != len(index.centroid):
        raise InputError(
            f"the queries have {probes.queries.shape[1]} dimensions and the documents "
            f"{len(index.centroid)}; they must come from one model"
        )
    count = share_of(depth, len(index.shards))
    with atomic(path) as draft, draft.open("wb") as file:
        for block in probes.blocks():
            found = search_shard(index, shard, block.vectors(), count)
            np.save(file, found.hits)
            np.save(file, found.ceilings)


def merge_parts(
    index: Index, probes: Probes, parts: Sequence[Path], depth: int, own: np.ndarray | None
) -> Found:
    """`own` has a document for each query that it must not find. The parts then go one deeper."""
    place = {query_id: at for at, query_id in enumerate(probes.query_ids)}

    def top_of(block: Probes) -> np.ndarray:
        found = [ShardHits(np.load(file), np.load(file)) for file in opened]
        top = merge(index, block.vectors(), found, depth + (own is not None))
        if own is None:
            return top
        return hits.without(top, own[place[block.query_ids[0]] + block.owners()], depth)

    with ExitStack() as stack:
        opened = [stack.enter_context(part.open("rb")) for part in parts]
        return Found.of(probes, top_of, min(depth, index.corpus.size), index.centroid)


def _nearest(queries: np.ndarray, docs: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    metric = faiss.METRIC_INNER_PRODUCT
    if count <= _GPU_NEIGHBOURS and faiss.get_num_gpus():
        return faiss.knn_gpu(faiss.StandardGpuResources(), queries, docs, count, metric=metric)
    return faiss.knn(queries, docs, count, metric=metric)


def _batches(rows: int, width: int) -> list[slice]:
    size = max(1, _CELLS // max(1, width))
    return [slice(start, start + size) for start in range(0, rows, size)]
