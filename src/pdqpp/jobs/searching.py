"""Searching each shard, and merging what they found."""

from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.errors import InputError
from pdqpp.retrieval import hits, search
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.probes import Found, Probes
from pdqpp.retrieval.shards import damaged, open_shard, read_sidecar
from pdqpp.storage import read_json, write_arrays

Settings = dict[str, Any]
_MERGED_AT_ONCE = 4096  # vectors


def shard(files: dict[str, str], settings: Settings, shard: int, out: Path) -> None:
    index, probes = _open(files, settings)
    count = search.share_of(_depth(settings), len(index.shards))
    write_arrays(out, **vars(search.search_shard(index, shard, probes.vectors(), count)))


def merge(files: dict[str, str], settings: Settings, parts: list[Path], out: Path) -> None:
    index, probes = _open(files, settings)
    found = [search.ShardHits(**np.load(part)) for part in parts]
    vectors = probes.vectors()
    own = np.full(len(vectors), -1)
    if settings["drop_self_hits"]:
        own = index.corpus.numbers_of(probes.query_ids)[probes.owners()]
    top = np.empty((len(vectors), min(settings["depth"], index.corpus.size)), np.int64)
    for start in range(0, len(vectors), _MERGED_AT_ONCE):
        rows = slice(start, start + _MERGED_AT_ONCE)
        some = [search.ShardHits(part.hits[rows], part.ceilings[rows]) for part in found]
        merged = search.merge(index, vectors[rows], some, _depth(settings))
        if settings["drop_self_hits"]:
            merged[hits.numbers_of(merged) == own[rows, None]] = hits.NO_HIT
            merged = hits.best(merged, settings["depth"])
        top[rows] = merged
    del found
    Found.of(probes, top, index.centroid).save(out)


def _depth(settings: Settings) -> int:
    return settings["depth"] + settings["drop_self_hits"]


def _open(files: dict[str, str], settings: Settings) -> tuple[Index, Probes]:
    index = Index(Path(files["index"]), Corpus(Path(files["corpus"])))
    query_ids = list(read_json(Path(files["topics"]))["queries"])
    queries = _query_vectors(Path(files["queries"]), index)
    variants, owners = queries[:0], []
    if "variants" in files:
        variants = _query_vectors(Path(files["variant_vectors"]), index)
        owners = read_json(Path(files["variants"]))["owners"]
    sigmas, seed = settings["sigmas"], settings["seed"]
    return index, Probes(query_ids, queries, variants, np.array(owners, int), sigmas, seed)


def _query_vectors(path: Path, index: Index) -> np.ndarray:
    vectors = open_shard(path, verify=True)
    if vectors.shape[1] != len(index.centroid):
        raise InputError(
            f"the queries have {vectors.shape[1]} dimensions and the documents "
            f"{len(index.centroid)}; they must come from one model"
        )
    ours, theirs = read_sidecar(path).origin, read_sidecar(index.shards[0]).origin
    if ours.get("model") == theirs.get("model") and ours.get("revision") != theirs.get("revision"):
        cause = f"the documents were encoded by revision {theirs['revision']}; set that `revision`"
        raise damaged(path, cause)
    return vectors
