"""The three definitions of Liu et al. 2025, and whether a predictor notices the harm."""

from typing import Any

import numpy as np
from scipy import stats

from pdqpp.evaluation.measures import ranks

Row = dict[str, Any]
_RESAMPLES = 2000
_ROUNDING = 1e-12


def variance(values: np.ndarray, delta: float, alpha: float, seed: int) -> Row:
    """Of per-query effectiveness, with a percentile bootstrap interval."""
    rng, count = np.random.default_rng(seed), len(values)
    resampled = [values[rng.integers(count, size=count)].var() for _ in range(_RESAMPLES)]
    low, high = np.quantile(resampled, [alpha / 2, 1 - alpha / 2]) if count > 1 else [np.nan] * 2
    return _verdict(values.var(), low, high, delta)


def shift(reference: np.ndarray, other: np.ndarray, delta: float, alpha: float) -> Row:
    """The out-of-distribution gap, `other` less `reference`, with Welch's interval."""
    return _difference(other.mean() - reference.mean(), [reference, other], delta, alpha)


def change(before: np.ndarray, after: np.ndarray, delta: float, alpha: float) -> Row:
    """What added documents did to the same queries, with a paired t interval."""
    return _difference((after - before).mean(), [after - before], delta, alpha)


def worst_quarter(values: np.ndarray) -> np.ndarray:
    """Ties with the quartile are in, unless no query did better."""
    return (values <= np.quantile(values, 0.25)) & (values < values.max())


def fell_below(values: np.ndarray, expected: np.ndarray | float, delta: float) -> np.ndarray:
    return expected - values > delta + _ROUNDING


def detection(predictions: np.ndarray, hurt: np.ndarray, alpha: float) -> Row:
    """The chance that a hurt query is predicted lower than another (AUC). Ties count half.

    The interval is DeLong's, and p is that of the two-sided Mann-Whitney test.
    """
    defined = ~np.isnan(predictions)
    lower, higher = predictions[hurt & defined], predictions[~hurt & defined]
    counts = {"queries": int(defined.sum()), "hurt": len(lower)}
    if not len(lower) or not len(higher) or not np.ptp(predictions[defined]):
        return counts | {"value": np.nan}
    together = ranks(np.concatenate([lower, higher]))
    # For each query, the share of the other group that lies on the right side of it.
    sides = [
        1 - (together[: len(lower)] - ranks(lower)) / len(higher),
        (together[len(lower) :] - ranks(higher)) / len(lower),
    ]
    value, error = sides[0].mean(), np.sqrt(_squared_errors(sides).sum())
    margin = stats.norm.isf(alpha / 2) * error if error > 0 else np.nan
    low, high = np.clip([value - margin, value + margin], 0, 1)
    p = stats.mannwhitneyu(lower, higher).pvalue
    return counts | {"value": value, "low": low, "high": high, "p": p}


def _squared_errors(samples: list[np.ndarray]) -> np.ndarray:
    return np.array([s.var(ddof=1) / len(s) if len(s) > 1 else np.nan for s in samples])


def _difference(value: float, samples: list[np.ndarray], delta: float, alpha: float) -> Row:
    errors = _squared_errors(samples)
    margin = errors.sum()  # stays if it is 0 or NaN
    if margin > 0:
        freedom = errors.sum() ** 2 / (errors**2 / [len(s) - 1 for s in samples]).sum()
        margin = stats.t.isf(alpha / 2, freedom) * np.sqrt(errors.sum())
    return _verdict(value, value - margin, value + margin, delta)


def _verdict(value: float, low: float, high: float, delta: float) -> Row:
    """`robust` is the definition on these queries; `settled`, whether all the interval agrees."""
    limit = delta + _ROUNDING
    robust = abs(value) <= limit
    settled = -limit <= low <= high <= limit if robust else low > limit or high < -limit
    numbers = {"value": value, "low": low, "high": high, "delta": delta}
    return numbers | {"robust": bool(robust), "settled": bool(settled)}
