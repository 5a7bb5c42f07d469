"""A dense index: a manifest over one corpus's shards, with their centroid."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.retrieval.shards import damaged, open_shard, read_sidecar, write_header
from pdqpp.storage import atomic, read_json, write_json

_COPIED_AT_ONCE = 65_536  # vectors


def build_index(manifest: Path, corpus: Corpus, shards: Sequence[tuple[Path, str]]) -> None:
    """Check that each shard is whole and has the key that comes with it, and list them."""
    sidecars = [read_sidecar(path) for path, _ in shards]
    for number, ((path, key), sidecar) in enumerate(zip(shards, sidecars, strict=True)):
        rows = len(open_shard(path, verify=True))
        if sidecar.origin.get("key") != key:
            raise damaged(path, f"its key is {sidecar.origin.get('key')}, not {key}")
        if rows != len(corpus.shard_numbers(number)):
            raise damaged(path, "it has the wrong number of rows for this corpus")
    centroid = np.sum([sidecar.total for sidecar in sidecars], axis=0) / corpus.size
    listed = [os.path.relpath(path, manifest.parent) for path, _ in shards]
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

    def save_vectors_of(self, doc_ids: Sequence[str], path: Path) -> None:
        numbers = self.corpus.numbers_of(doc_ids)
        with atomic(path) as draft, draft.open("wb") as file:
            write_header(file, (len(numbers), len(self.centroid)))
            for start in range(0, len(numbers), _COPIED_AT_ONCE):
                file.write(self.vectors_of(numbers[start : start + _COPIED_AT_ONCE]).data)
