"""Against a FAISS flat index that is already in memory."""

import tempfile
from functools import partial
from pathlib import Path

import faiss
import numpy as np
from support import indexed

from benchmarks.timing import measure, show
from pdqpp.retrieval.search import search

rng = np.random.default_rng(0)
for rows, shards, batches in ((10_000, 1, [200]), (1_000_000, 4, [43, 1000])):
    vectors = rng.standard_normal((rows, 384), np.float32)
    flat = faiss.IndexFlatIP(384)
    flat.add(vectors)
    with tempfile.TemporaryDirectory() as folder:
        index = indexed(Path(folder), vectors, shards)
        for count in batches:
            queries = rng.standard_normal((count, 384), np.float32)
            ours = measure(partial(search, index, queries, 1000), 2)
            peer = measure(partial(flat.search, queries, 1000), 2)
            show(f"{rows:,} × 384, {count} queries, depth 1000", ours, peer)
