from pdqpp.pipeline.stages.reranking import Rerank


# Score a shortlist of each query's results with a cross-encoder.
use rule long_job as rerank with:
    input:
        reads(Rerank),
    output:
        writes(Rerank),
    log:
        log_of(Rerank),
