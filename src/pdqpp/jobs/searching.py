"""Searching each shard, and merging what they found."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.errors import InputError
from pdqpp.retrieval import hits, search
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.probes import Found, Probes
from pdqpp.retrieval.shards import damaged, open_shard, read_sidecar
from pdqpp.storage import atomic, read_json

Settings = dict[str, Any]


def shard(files: dict[str, str], settings: Settings, shard: int, out: Path) -> None:
    """`out` gets two arrays for each block of probes, one after the other."""
    index, probes = _open(files, settings)
    count = search.share_of(_depth(settings), len(index.shards))
    with atomic(out) as draft, draft.open("wb") as file:
        for block in probes.blocks():
            found = search.search_shard(index, shard, block.vectors(), count)
            np.save(file, found.hits)
            np.save(file, found.ceilings)


def merge(files: dict[str, str], settings: Settings, parts: list[Path], out: Path) -> None:
    index, probes = _open(files, settings)
    selves = {}
    if settings["drop_self_hits"]:
        selves = dict(zip(probes.query_ids, index.corpus.numbers_of(probes.query_ids), strict=True))

    def top_of(block: Probes) -> np.ndarray:
        found = [search.ShardHits(np.load(file), np.load(file)) for file in opened]
        top = search.merge(index, block.vectors(), found, _depth(settings))
        if not selves:
            return top
        own = np.array([selves[query_id] for query_id in block.query_ids])[block.owners()]
        return hits.without(top, own, settings["depth"])

    with ExitStack() as stack:
        opened = [stack.enter_context(part.open("rb")) for part in parts]
        depth = min(settings["depth"], index.corpus.size)
        Found.of(probes, top_of, depth, index.centroid).save(out)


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
