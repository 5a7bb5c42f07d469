"""From a prediction to expected effectiveness, with a cross-conformal interval."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from pdqpp.errors import InputError

_FOLDS = 10

# Fits on the queries in a mask, and returns predictions for all queries.
Refit = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Curve:
    predictions: list[float]  # rising knots
    expected: list[float]  # the effectiveness at each
    radius: float  # half the width of an interval

    @classmethod
    def fit(cls, refit: Refit, truth: np.ndarray, coverage: float, seed: int) -> Self:
        """The radius comes from errors on queries that neither weights nor curve had seen."""
        needed = max(_FOLDS, math.ceil(round(coverage / (1 - coverage), 9)))
        if len(truth) < needed:
            raise InputError(
                f"{coverage:.1%} intervals need {needed} labelled queries with a defined "
                f"prediction, not {len(truth)}"
            )
        errors = np.empty(len(truth))
        folds = np.random.default_rng(seed).permutation(len(truth)) % _FOLDS
        for fold in range(_FOLDS):
            known = folds != fold
            predictions = refit(known)
            knots = _knots(predictions[known], truth[known])
            errors[~known] = np.abs(np.interp(predictions[~known], *knots) - truth[~known])
        place = math.ceil(round((len(truth) + 1) * coverage, 9))
        x, y = _knots(refit(np.ones(len(truth), bool)), truth)
        return cls(x.tolist(), y.tolist(), float(np.sort(errors)[place - 1]))

    def __call__(self, prediction: float) -> tuple[float, float, float]:
        """The expected effectiveness, and the ends of its interval."""
        expected = float(np.interp(prediction, self.predictions, self.expected))
        return expected, max(expected - self.radius, 0.0), min(expected + self.radius, 1.0)


def _knots(predictions: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Isotonic regression over bins. Joining the centres of its steps keeps the queries' order."""
    from scipy.optimize import isotonic_regression

    # Without bins, the best- and the worst-predicted query would each make a step of their own.
    bins = math.ceil(len(truth) ** (1 / 3))
    edges = np.quantile(predictions, np.arange(1, bins) / bins)
    _, groups = np.unique(np.searchsorted(edges, predictions), return_inverse=True)
    sizes = np.bincount(groups)
    steps = isotonic_regression(np.bincount(groups, truth) / sizes, weights=sizes)
    starts = steps.blocks[:-1]
    return np.add.reduceat(np.bincount(groups, predictions), starts) / steps.weights, steps.x[
        starts
    ]
