"""The tuned comparison of predictors on one run. The command and the workflow both end here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pdqpp.evaluation import significance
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

    def tuned(self, predictor: str, measure: str, among: Sequence[str] | None = None) -> Tuned:
        """`Tuned.chosen` refers to all of the predictor's settings, also when `among` is given."""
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
    values = {
        name: complete(predicted.for_queries(list(truth)), protocol)
        for name, predicted in predictions.items()
    }
    scored = {}
    if values:
        # All predictors go through a measure together: most have too few settings to fill a call.
        stacked = np.vstack(list(values.values()))
        edges = np.cumsum([len(rows) for rows in values.values()])[:-1]
        for measure in measures:
            parts = np.split(score_folds(measure, stacked, actual, folds), edges, axis=1)
            scored |= {(name, measure): part for name, part in zip(values, parts, strict=True)}
    settings = {name: predicted.settings for name, predicted in predictions.items()}
    return Trial(actual, folds, settings, values, scored)


def estimate(tuned: Tuned, queries: int, alpha: float) -> dict[str, float]:
    """The value, with its interval for new queries. No measure leaves −1..1."""
    margin = significance.margin(tuned.folds, queries, alpha)
    low, high = np.clip([tuned.value - margin, tuned.value + margin], -1, 1).tolist()
    return {"value": tuned.value, "low": low, "high": high}


def compare(
    tuned: Mapping[str, Tuned], queries: int, alpha: float, split_level: bool = False
) -> dict[str, dict[str, Any]]:
    """For each predictor on one measure: value, low, high and top_group.

    `split_level` adds split_top_group, the published test, which is not valid for new queries.
    """
    defined = [name for name in tuned if not np.isnan(tuned[name].value)]
    groups: dict[str, set[str]] = {"top_group": set()}
    if split_level:
        groups["split_top_group"] = set()
    if defined:
        folds = np.column_stack([tuned[name].folds for name in defined])
        values = np.array([tuned[name].value for name in defined])
        tests = {
            "top_group": significance.over_queries(folds, values, queries),
            "split_top_group": significance.one_way(
                np.column_stack([tuned[name].repetitions for name in defined])
            ),
        }
        for column, members in groups.items():
            members.update(np.array(defined, object)[tests[column].top_group(alpha)])
    return {
        name: estimate(tuned[name], queries, alpha)
        | {column: name in members for column, members in groups.items()}
        for name in tuned
    }
