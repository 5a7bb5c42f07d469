"""A cross-encoder's opinion of each query's shortlist."""

import numpy as np

from pdqpp.pipeline.evidence import Evidence
from pdqpp.pipeline.job import CachedJob, Resources
from pdqpp.pipeline.stages.encoding import MODEL_MB
from pdqpp.pipeline.stages.models import Model
from pdqpp.predictors.opinions import shortlisted_pairs
from pdqpp.storage import write_arrays

NEEDS = ("text", "doc_texts", "bm25")


class Rerank(CachedJob):
    rule, shelf, file = "rerank", "reranked", "logits.npz"
    evidence: Evidence
    model: Model
    max_length: int

    def resources(self) -> Resources:
        return Resources(threads=8, mem_mb=MODEL_MB, minutes=120, gpu="torch")

    def run(self) -> None:
        from pdqpp.retrieval.reranker import Reranker

        pool, evidence = self.evidence.open()
        asked = [shortlisted_pairs(*(evidence[need](q) for need in NEEDS)) for q in pool.query_ids]
        folder, site = self.model.files().present(), self.site
        logits = Reranker(folder, self.max_length, site.device, None, site.batch_tokens).of_each(
            asked
        )
        write_arrays(self.path, logits=np.concatenate(logits), ends=np.cumsum([*map(len, logits)]))
