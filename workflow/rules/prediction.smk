from pdqpp.pipeline.stages.prediction import PredictionJob, ReadReleasedPredictions


# Score every query of a run at every setting of a predictor's grid.
use rule job as predict with:
    input:
        reads(PredictionJob),
    output:
        writes(PredictionJob),
    log:
        log_of(PredictionJob),
    group:
        "prediction"


# Or read the scores that the paper's authors released.
use rule job as released_predictions with:
    input:
        reads(ReadReleasedPredictions),
    output:
        writes(ReadReleasedPredictions),
    log:
        log_of(ReadReleasedPredictions),
