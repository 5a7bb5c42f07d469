from pdqpp.pipeline.stages.training import ListExamples, Train


# Pair each training query with its top result and its effectiveness.
use rule job as list_examples with:
    input:
        reads(ListExamples),
    output:
        writes(ListExamples),
    log:
        log_of(ListExamples),


# Train BERTQPP's bi-encoder or cross-encoder on those pairs.
use rule long_job as train with:
    input:
        reads(Train),
    output:
        writes(Train),
    log:
        log_of(Train),
