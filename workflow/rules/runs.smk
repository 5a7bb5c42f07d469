from pdqpp.pipeline.stages.runs import PoolRun, RetrievedVectors, WriteRun


# Take the results of each judged query, down to the study's depth.
use rule job as pool with:
    input:
        reads(PoolRun),
    output:
        writes(PoolRun),
    log:
        log_of(PoolRun),
    group:
        "run"


# Write them as a TREC run.
use rule job as write_run with:
    input:
        reads(WriteRun),
    output:
        writes(WriteRun),
    log:
        log_of(WriteRun),
    group:
        "run"


# Look up the vectors of the retrieved documents.
use rule job as retrieved_vectors with:
    input:
        reads(RetrievedVectors),
    output:
        writes(RetrievedVectors),
    log:
        log_of(RetrievedVectors),
    group:
        "run"
