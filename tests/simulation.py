"""How often the tests call two simulated predictors different."""

import numpy as np

from pdqpp.evaluation.comparison import quality_rows, run_trial
from pdqpp.evaluation.measures import MEASURES
from pdqpp.evaluation.ranking import rank_predictors
from pdqpp.evaluation.tuning import Protocol, held_out_errors
from pdqpp.formats.predictions import Predictions


def rejection_rates(queries, settings, correlations, trials):
    """A predictor correlates with a query's hidden ease. Its settings share half their noise."""
    rng, ids = np.random.default_rng(0), list(map(str, range(queries)))
    found = dict.fromkeys([*MEASURES, "diagram", "split-level"], 0)
    for _ in range(trials):
        ease = rng.normal(size=queries)
        truth = dict(zip(ids, np.clip(0.6 + 0.25 * ease, 0, 1), strict=True))
        predictions = {}
        for name, r in zip("ab", correlations, strict=True):
            noise = (rng.normal(size=queries) + rng.normal(size=(settings, queries))) / np.sqrt(2)
            values = r * ease + np.sqrt(1 - r * r) * noise
            predictions[name] = Predictions(list(map(str, range(settings))), ids, values)
        trial = run_trial(predictions, truth, list(MEASURES), Protocol())
        for measure in MEASURES:
            tuned = {name: trial.tuned(name, measure) for name in predictions}
            rows = quality_rows(trial, measure, tuned, 0.05, split_level=measure == "kendall")
            found[measure] += not all(row["top_group"] for row in rows)
            found["split-level"] += not all(row.get("split_top_group", True) for row in rows)
        errors = [
            held_out_errors(trial.values[n], trial.truth, trial.folds, tuned[n]) for n in tuned
        ]
        found["diagram"] += rank_predictors(np.stack(errors, axis=2)).p_values[0, 1] < 0.05
    return {name: count / trials for name, count in found.items()}
