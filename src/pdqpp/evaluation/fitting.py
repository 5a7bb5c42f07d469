"""Learning from labelled queries: weights for a fitted predictor, a setting for any other."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pdqpp.evaluation.blend import Blend, is_fitted
from pdqpp.evaluation.measures import quality
from pdqpp.evaluation.tuning import Protocol, complete
from pdqpp.formats.predictions import Predictions

Rule = Callable[[np.ndarray], np.ndarray]  # from settings × queries to one prediction per query


def learn(settings: Sequence[str], values: np.ndarray, truth: np.ndarray, measure: str) -> Rule:
    """The rule that these queries favour. It ranks undefined predictions last."""
    if is_fitted(settings):
        blend = Blend.fit(values, truth)
        return lambda other: complete(blend(other)[None], Protocol())[0]
    scored = quality(measure, complete(values, Protocol()), truth)
    if np.isnan(scored).all():
        return lambda other: np.full(other.shape[1], np.nan)
    return lambda other: complete(other[[np.nanargmax(scored)]], Protocol())[0]


def fold_predictions(
    predictions: Predictions, truth: Mapping[str, float], folds: np.ndarray, measure: str
) -> np.ndarray:
    """Folds × queries: all queries, as predicted without the labels of that fold."""
    values, actual = predictions.for_queries(list(truth)), np.array(list(truth.values()))
    rules = (learn(predictions.settings, values[:, ~f], actual[~f], measure) for f in folds)
    return np.array([rule(values) for rule in rules])


def held_out(signals: Predictions, truth: Mapping[str, float], folds: np.ndarray) -> Predictions:
    """A row per repetition, in which each half is predicted by weights fitted on the other."""
    values, actual = signals.for_queries(list(truth)), np.array(list(truth.values()))
    rows = np.empty((len(folds) // 2, len(truth)))
    for at, fold in enumerate(folds):
        blend = Blend.fit(values[:, ~fold], actual[~fold])
        rows[at // 2, fold] = blend(values[:, fold])
    return Predictions([f"repetition={at + 1}" for at in range(len(rows))], list(truth), rows)
