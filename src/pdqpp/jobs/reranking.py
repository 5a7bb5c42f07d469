"""A cross-encoder's opinion of each query's shortlist."""

from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.jobs.evidence import open_evidence
from pdqpp.predictors.opinions import shortlisted_pairs
from pdqpp.retrieval.models import ModelFiles
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.reranker import Reranker
from pdqpp.storage import read_json, write_arrays


def rerank(files: dict[str, str], max_length: int, hardware: dict[str, Any], out: Path) -> None:
    pool = Pool.load(Path(files["pool"]))
    evidence = open_evidence(pool, files, {"text"})
    asked = [
        shortlisted_pairs(*(evidence[need](q) for need in ("text", "doc_texts", "bm25")))
        for q in pool.query_ids
    ]
    folder = ModelFiles(**read_json(Path(files["model"]))).present()
    logits = Reranker(folder, max_length, **hardware).of_each(asked)
    write_arrays(out, logits=np.concatenate(logits), ends=np.cumsum(list(map(len, logits))))
