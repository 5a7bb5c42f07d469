"""The tuned comparison of predictors on one run. The command and the workflow both end here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from pdqpp.evaluation import significance
from pdqpp.evaluation.blend import is_fitted
from pdqpp.evaluation.fitting import held_out
from pdqpp.evaluation.tuning import Protocol, Tuned, complete, score_folds, split, tune
from pdqpp.formats.predictions import Predictions


@dataclass(frozen=True)
class Trial:
    """Predictors' settings, each scored once on every fold. Tuning and sweeps select from it."""

    truth: np.ndarray
    folds: np.ndarray
    settings: dict[str, list[str]]
    values: dict[str, np.ndarray]  # predictor → settings × queries, completed
    scored: dict[tuple[str, str], np.ndarray]  # predictor, measure → folds × settings
    fitted: dict[str, Predictions]  # held-out predictions, which replace these predictors' signals

    def tuned(self, predictor: str, measure: str, among: Sequence[str] | None = None) -> Tuned:
        """`Tuned.chosen` refers to all of the predictor's settings, also when `among` is given."""
        if predictor in self.fitted:  # nothing is chosen: each repetition has its own row
            folds = np.arange(len(self.folds))
            return Tuned(self.scored[predictor, measure][folds, folds // 2], folds // 2)
        row = {setting: at for at, setting in enumerate(self.settings[predictor])}
        rows = np.array([row[setting] for setting in (row if among is None else among)])
        tuned = tune(self.scored[predictor, measure][:, rows])
        return Tuned(tuned.folds, np.append(rows, -1)[tuned.chosen])


def run_trial(
    predictions: Mapping[str, Predictions],
    truth: Mapping[str, float],
    measures: Sequence[str],
    protocol: Protocol,
) -> Trial:
    folds, actual = split(len(truth), protocol), np.array(list(truth.values()))
    fitted = {n: held_out(p, truth, folds) for n, p in predictions.items() if is_fitted(p.settings)}
    predictions = {**predictions, **fitted}
    values = {
        name: complete(predicted.for_queries(list(truth)), protocol)
        for name, predicted in predictions.items()
    }
    scored: dict[tuple[str, str], np.ndarray] = {}
    if values:
        # All predictors go through a measure together: most have too few settings to fill a call.
        stacked = np.vstack(list(values.values()))
        edges = np.cumsum([len(rows) for rows in values.values()])[:-1]
        for measure in measures:
            parts = np.split(score_folds(measure, stacked, actual, folds), edges, axis=1)
            scored |= {(name, measure): part for name, part in zip(values, parts, strict=True)}
    settings = {name: predicted.settings for name, predicted in predictions.items()}
    return Trial(actual, folds, settings, values, scored, fitted)


def estimate(tuned: Tuned, queries: int, alpha: float) -> dict[str, float]:
    """The value, with its interval for new queries. No measure leaves −1..1."""
    margin = significance.margin(tuned.folds, queries, alpha)
    low, high = np.clip([tuned.value - margin, tuned.value + margin], -1, 1).tolist()
    return {"value": tuned.value, "low": low, "high": high}


def quality_rows(
    trial: Trial, measure: str, tuned: Mapping[str, Tuned], alpha: float, split_level: bool = False
) -> list[dict[str, Any]]:
    """Test predictors against each other on one measure, and give each its row of quality.csv.

    `split_level` adds split_top_group, the published test, which is not valid for new queries.
    """
    queries = len(trial.truth)
    defined = {name: one for name, one in tuned.items() if not np.isnan(one.value)}
    groups: dict[str, set[str]] = {
        column: set() for column in ["top_group", *["split_top_group"] * split_level]
    }
    if defined:
        folds = np.column_stack([one.folds for one in defined.values()])
        repetitions = np.column_stack([one.repetitions for one in defined.values()])
        values = np.array([one.value for one in defined.values()])
        tests = {
            "top_group": significance.over_queries(folds, values, queries),
            "split_top_group": significance.one_way(repetitions),
        }
        for column, members in groups.items():
            members.update(compress(defined, tests[column].top_group(alpha)))
    return [
        {"predictor": name, "measure": measure, "queries": queries}
        | estimate(one, queries, alpha)
        | {column: name in members for column, members in groups.items()}
        | {"setting": trial.settings[name][one.favourite] if name in defined else ""}
        | ({"setting": "fitted"} if name in trial.fitted else {})
        for name, one in tuned.items()
    ]
