"""Tuning and testing all predictors of one cell."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.evaluation.comparison import Trial, estimate, quality_rows, run_trial
from pdqpp.evaluation.tuning import Protocol, defined_mean, held_out_errors
from pdqpp.formats.predictions import Predictions
from pdqpp.jobs.outcomes import read_truth
from pdqpp.predictors.declaration import settings_of
from pdqpp.storage import write_arrays, write_json

Row = dict[str, Any]
_RANK_MEASURE = "1-smare"  # its settings give the per-query errors, reported or not


def tune(
    predictions: list[Path], effectiveness: Path, plan: dict[str, Any], out: Path, errors: Path
) -> None:
    """`plan` is `Outline.tuning`. Rows go to `out`, and the held-out rank errors to `errors`."""
    options, plans = plan["evaluation"], plan["predictors"]
    measures, alpha = options["measures"], options["alpha"]
    truth = read_truth(effectiveness)
    loaded = dict(zip(plans, map(Predictions.load, predictions), strict=True))
    protocol = Protocol(options["repetitions"], options["seed"], options["undefined"])
    needed = list(dict.fromkeys([*measures, _RANK_MEASURE]))
    trial = run_trial(loaded, truth, needed, protocol)
    among = {
        name: loaded[name].settings if own["grid"] is None else settings_of(own["grid"])
        for name, own in plans.items()
    }
    tuned = {m: {name: trial.tuned(name, m, among[name]) for name in plans} for m in needed}

    quality = []
    for table, members in plan["tables"].items():
        for measure in measures:
            rivals = {name: tuned[measure][name] for name in members if name in plans}
            rows = quality_rows(trial, measure, rivals, alpha, options["split_level"])
            quality += [{"table": table, **row} for row in rows]
    held_out = {
        name: held_out_errors(trial.values[name], trial.truth, trial.folds, one)
        for name, one in tuned[_RANK_MEASURE].items()
    }
    outcomes, undefined = [], {}
    for name, one in tuned[_RANK_MEASURE].items():
        values = trial.fitted.get(name, loaded[name]).for_queries(list(truth))[one.favourite]
        undefined[name] = int(np.isnan(values).sum())
        each = zip(truth, values.tolist(), defined_mean(held_out[name], 0).tolist(), strict=True)
        outcomes += [
            {"predictor": name, "query_id": q, "prediction": p, "actual": truth[q], "rank_error": e}
            for q, p, e in each
        ]
    sweeps = list(_sweeps(trial, plans, measures, alpha))
    tables = {"quality": quality, "sweeps": sweeps, "outcomes": outcomes}
    fitted = {name: vars(p) | {"values": p.values.tolist()} for name, p in trial.fitted.items()}
    write_json(out, tables | {"undefined": undefined, "settings": among, "fitted": fitted})
    write_arrays(errors, query_ids=list(truth), predictors=list(plans), errors=[*held_out.values()])


def _sweeps(
    trial: Trial, plans: dict[str, Any], measures: list[str], alpha: float
) -> Iterator[Row]:
    """Fix one parameter at each of its values, and tune the others as usual."""
    for name, plan in plans.items():
        for parameter, values in plan["sweeps"].items():
            for at in values:
                among = settings_of(plan["grid"] | {parameter: [at]})
                for measure in measures:
                    result = estimate(trial.tuned(name, measure, among), len(trial.truth), alpha)
                    point = {"predictor": name, "parameter": parameter, "at": at}
                    yield point | {"measure": measure, **result}
