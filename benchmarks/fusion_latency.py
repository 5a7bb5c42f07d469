"""Milliseconds of CPU for one call of `pdqpp.predict("Fusion")`, with vectors of 768 dimensions."""

import time
import timeit
from functools import partial

import numpy as np

import pdqpp

rng = np.random.default_rng(0)
vocabulary = [f"word{number}" for number in range(5000)]
for depth in (100, 1000):
    query, docs = rng.random(768, np.float32), rng.random((depth, 768), np.float32)
    docs = docs[np.argsort(-docs @ query)]
    texts = [" ".join(rng.choice(vocabulary, 60)) for _ in docs]
    ways = {
        "both result lists": {
            "scores": docs @ query,
            "doc_ids": [f"d{at}" for at in range(depth)],
            "bm25": {f"d{at}": rng.gamma(2) for at in rng.choice(3000, 1000, replace=False)},
        },
        "texts of 60 words": {"doc_texts": texts, "statistics": pdqpp.TermStatistics.count(texts)},
    }
    for way, given in ways.items():
        call = partial(pdqpp.predict, "Fusion", query=query, docs=docs, text=texts[0][:40], **given)
        median = 1000 * np.median(timeit.repeat(call, timer=time.process_time, number=1, repeat=51))
        print(f"{depth:4} results, {way}: {median:.2f} ms")
