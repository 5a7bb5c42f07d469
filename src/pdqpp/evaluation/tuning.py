"""Repeated two-fold tuning: choose a setting on one half of the queries, score it on the other."""

from dataclasses import dataclass

import numpy as np

from pdqpp.errors import InputError
from pdqpp.evaluation.measures import quality, rank_errors

_FEWEST_QUERIES = 4  # two in each half


@dataclass(frozen=True)
class Protocol:
    repetitions: int = 30
    seed: int = 12345
    undefined: str = "lowest"  # or "drop": leave the query out for that setting alone


@dataclass(frozen=True)
class Tuned:
    """Folds 2r and 2r + 1 are the two halves of repetition r."""

    folds: np.ndarray  # the measure on each fold, with the setting chosen on its other half
    chosen: np.ndarray  # that setting; -1 where none was defined

    @property
    def repetitions(self) -> np.ndarray:
        return defined_mean(self.folds.reshape(-1, 2), axis=1)

    @property
    def value(self) -> float:
        return float(defined_mean(self.repetitions, axis=0))

    @property
    def favourite(self) -> int:
        """The setting chosen most often."""
        return int(np.bincount(self.chosen[self.chosen >= 0], minlength=1).argmax())


def split(queries: int, protocol: Protocol) -> np.ndarray:
    """Folds × queries: whether the query is in the fold."""
    if queries < _FEWEST_QUERIES:
        raise InputError(f"tuning needs {_FEWEST_QUERIES} judged queries or more, not {queries}")
    draws = np.random.RandomState(protocol.seed)  # the generator that made the published splits
    folds = np.zeros((2 * protocol.repetitions, queries), bool)
    for fold in folds[::2]:
        fold[draws.choice(queries, size=round(queries / 2), replace=False)] = True
    folds[1::2] = ~folds[::2]
    return folds


def complete(predictions: np.ndarray, protocol: Protocol) -> np.ndarray:
    """Rank undefined predictions last, so that every setting is judged on the same queries."""
    if protocol.undefined == "drop":
        return predictions
    lowest = np.fmin.reduce(predictions, axis=1, keepdims=True)
    spread = np.fmax.reduce(predictions, axis=1, keepdims=True) - lowest
    return np.where(np.isnan(predictions), lowest - 1e-6 * spread, predictions)


def score_folds(
    measure: str, predictions: np.ndarray, truth: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Folds × settings."""
    return np.array([quality(measure, predictions[:, fold], truth[fold]) for fold in folds])


def tune(scored: np.ndarray) -> Tuned:
    """Choose among the columns of `score_folds`. The first of equal settings wins."""
    other_half = scored[np.arange(len(scored)) ^ 1]
    chosen = np.where(np.isnan(other_half), -np.inf, other_half).argmax(axis=1)
    usable = ~np.isnan(other_half).all(axis=1)
    values = np.where(usable, scored[np.arange(len(scored)), chosen], np.nan)
    return Tuned(values, np.where(usable, chosen, -1))


def held_out_errors(
    predictions: np.ndarray, truth: np.ndarray, folds: np.ndarray, tuned: Tuned
) -> np.ndarray:
    """Repetitions × queries: each query's rank error under the setting chosen without it."""
    errors = np.full(folds.shape, np.nan)
    for row, fold, setting, value in zip(errors, folds, tuned.chosen, tuned.folds, strict=True):
        if not np.isnan(value):
            tested = fold & ~np.isnan(predictions[setting])
            row[tested] = rank_errors(predictions[setting, tested], truth[tested])
    return np.fmax(errors[::2], errors[1::2])


def defined_mean(values: np.ndarray, axis: int) -> np.ndarray:
    """The mean of what is not NaN; quietly NaN if nothing is."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / (~np.isnan(values)).sum(axis=axis)
