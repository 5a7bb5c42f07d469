from pdqpp.pipeline.stages.evaluation import MeasureEffectiveness, Tune


# Measure how well the run did on each query.
use rule job as effectiveness with:
    input:
        reads(MeasureEffectiveness),
    output:
        writes(MeasureEffectiveness),
    log:
        log_of(MeasureEffectiveness),
    group:
        "run"


# Tune each predictor by repeated two-fold cross-validation, and compare them by Tukey's test.
use rule job as tune with:
    input:
        reads(Tune),
    output:
        writes(Tune),
    log:
        log_of(Tune),
