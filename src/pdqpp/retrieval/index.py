"""A dense index: a manifest over one corpus's shards, with their centroid."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.retrieval.shards import damaged, open_shard, read_sidecar
from pdqpp.storage import read_json, write_json


def build_index(manifest: Path, corpus: Corpus, shards: Sequence[Path], settings: object) -> None:
    """Check that the shards are whole and belong together, and list them."""
    sidecars = [read_sidecar(path) for path in shards]
    for number, (path, sidecar) in enumerate(zip(shards, sidecars, strict=True)):
        rows = len(open_shard(path, verify=True))
        expected = {
            "corpus": corpus.folder.name,
            "shard": number,
            "settings": settings,
            "revision": sidecars[0].origin.get("revision"),
        }
        for key, value in expected.items():
            if sidecar.origin.get(key) != value:
                raise damaged(path, f"its {key} is {sidecar.origin.get(key)}, not {value}")
        if rows != len(corpus.shard_numbers(number)):
            raise damaged(path, "it has the wrong number of rows for this corpus")
    centroid = np.sum([sidecar.total for sidecar in sidecars], axis=0) / corpus.size
    listed = [os.path.relpath(path, manifest.parent) for path in shards]
    write_json(manifest, {"shards": listed, "centroid": centroid.tolist()})


class Index:
    def __init__(self, manifest: Path, corpus: Corpus) -> None:
        facts = read_json(manifest)
        self.corpus = corpus
        self.shards = [manifest.parent / name for name in facts["shards"]]
        self.centroid = np.array(facts["centroid"])

    def vectors_of(self, numbers: np.ndarray) -> np.ndarray:
        out = np.empty((len(numbers), len(self.centroid)), np.float32)
        for shard, places, rows in self.corpus.by_shard(numbers):
            out[places] = open_shard(self.shards[shard])[rows]
        return out
