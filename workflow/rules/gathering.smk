from pdqpp.pipeline.stages.gathering import (
    GatherPredictions,
    GatherResults,
    ProjectQueries,
    RankPredictors,
    RecordProvenance,
    WeighDecisions,
)


localrules:
    record_provenance,


# Collect all runs' effectiveness, quality and sweeps.
use rule job as gather_results with:
    input:
        reads(GatherResults),
    output:
        study.results.outputs if study else writes(GatherResults),
    log:
        log_of(GatherResults),
    group:
        "report"


# Collect every prediction.
use rule job as gather_predictions with:
    input:
        reads(GatherPredictions),
    output:
        writes(GatherPredictions),
    log:
        log_of(GatherPredictions),


# Rank the predictors over all queries, and test each pair by Wilcoxon with Holm's correction.
use rule job as rank_predictors with:
    input:
        reads(RankPredictors),
    output:
        writes(RankPredictors),
    log:
        log_of(RankPredictors),
    group:
        "report"


# Weigh abstaining, routing, and tuning on another collection.
use rule job as weigh_decisions with:
    input:
        reads(WeighDecisions),
    output:
        writes(WeighDecisions),
    log:
        log_of(WeighDecisions),


# Project an easy and a hard query onto the plane of their first pivot.
use rule job as project_queries with:
    input:
        reads(ProjectQueries),
    output:
        writes(ProjectQueries),
    log:
        log_of(ProjectQueries),


# Record the config, the versions and the models' revisions.
use rule job as record_provenance with:
    input:
        reads(RecordProvenance),
    output:
        writes(RecordProvenance),
    log:
        log_of(RecordProvenance),
