"""Weighing a fitted predictor's signals, from the labels of some queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pdqpp.evaluation.measures import ranks
from pdqpp.evaluation.tuning import defined_mean

SIGNAL = "signal"  # the parameter that lists what a fitted predictor weighs
_PRIOR_QUERIES = 50  # how many labelled queries count as much as the belief in equal weights
_PRIOR_CORRELATION = 0.5  # with the truth, that equal weights are believed to reach


def is_fitted(settings: Sequence[str]) -> bool:
    """Whether these are signals to weigh, not settings to choose one from."""
    return len(settings) > 1 and all(s.startswith(f"{SIGNAL}=") and "," not in s for s in settings)


@dataclass(frozen=True)
class Blend:
    """A linear model. It holds its own normalisation, so it serves one query at a time."""

    centres: list[float]
    weights: list[float]

    @classmethod
    def fit(cls, signals: np.ndarray, truth: np.ndarray) -> Self:
        """Ridge regression of the truth's ranks, shrunk towards equal weights, none negative.

        `signals` is signals × queries. Each signal must rise with effectiveness.
        """
        from scipy.optimize import nnls

        answered = ~np.isnan(signals).all(axis=0)
        signals, truth = signals[:, answered], truth[answered]
        centres = defined_mean(signals, axis=1)
        centred = np.nan_to_num(signals - centres[:, None])
        if len(truth) < 2 or not centred.any():
            return cls([0.0] * len(signals), [0.0] * len(signals))
        # A signal that varies only by rounding gets no weight, rather than a huge one.
        spreads = np.where(centred.std(axis=1) > 1e-9, centred.std(axis=1), np.inf)
        scaled, pull = centred.T / spreads, np.sqrt(_PRIOR_QUERIES)
        target = ranks(truth) - (len(truth) + 1) / 2
        prior = _PRIOR_CORRELATION / max(scaled.sum(axis=1).std(), 1)
        weights, _ = nnls(
            np.vstack([scaled, pull * np.eye(len(signals))]),
            np.append(target / (target.std() or 1), np.full(len(signals), pull * prior)),
        )
        return cls(np.nan_to_num(centres).tolist(), (weights / spreads).tolist())

    def __call__(self, signals: np.ndarray) -> np.ndarray:
        """An undefined signal counts as average. A query without any signal is undefined."""
        fused = np.array(self.weights) @ np.nan_to_num(signals - np.array(self.centres)[:, None])
        return np.where(np.isnan(signals).all(axis=0), np.nan, fused)
