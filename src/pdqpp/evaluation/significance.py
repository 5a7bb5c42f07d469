"""Which predictors can be told apart: Tukey's honestly significant difference."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from pdqpp.evaluation.tuning import defined_mean


@dataclass(frozen=True)
class Tukey:
    """Means of equal precision, with the standard error of one mean."""

    means: np.ndarray
    error: float
    freedom: float

    def p_value(self, first: int, second: int, alpha: float | None = None) -> float:
        """With `alpha`, it may be a bound on the same side of alpha, which is far quicker."""
        gap = abs(self.means[first] - self.means[second])
        if gap < 1e-12 or not self.freedom > 0:
            return 1.0
        if self.error == 0:
            return 0.0
        alone = 2 * float(stdtr(self.freedom, -gap / self.error / np.sqrt(2)))
        bonferroni = alone * math.comb(len(self.means), 2)
        if alpha and not alone < alpha <= bonferroni:
            return alone
        from scipy.stats import studentized_range

        return float(studentized_range.sf(gap / self.error, len(self.means), self.freedom))

    def top_group(self, alpha: float) -> np.ndarray:
        """Whether each mean is not significantly below the best."""
        # A p-value takes a numerical double integral, so find the group's edge by bisection.
        order = np.argsort(-self.means)
        inside, outside = 0, len(order)
        while outside - inside > 1:
            middle = (inside + outside) // 2
            if self.p_value(order[0], order[middle], alpha) >= alpha:
                inside = middle
            else:
                outside = middle
        return self.means >= self.means[order[inside]]


def one_way(table: np.ndarray) -> Tukey:
    """Rows are independent repetitions and columns are predictors: the published test."""
    means = defined_mean(table, axis=0)
    sizes = (~np.isnan(table)).sum(axis=0)
    freedom = (sizes - 1).sum()
    mean_square = np.nansum((table - means) ** 2) / max(freedom, 1)
    return Tukey(means, np.sqrt(mean_square / sizes.mean()), freedom)


def blocked(table: np.ndarray) -> Tukey:
    """Rows are blocks, so the error is what remains after row and column means."""
    means = defined_mean(table, axis=0)
    centred = table - means
    residuals = centred - defined_mean(centred, axis=1)[:, None]
    blocks = (~np.isnan(table)).any(axis=1).sum()
    freedom = (~np.isnan(table)).sum() - blocks - len(means) + 1
    return Tukey(means, np.sqrt(np.nansum(residuals**2) / max(freedom, 1) / blocks), freedom)


def over_queries(folds: np.ndarray, values: np.ndarray, queries: int) -> Tukey:
    """The test for new queries, from folds × predictors and each predictor's value.

    Repeating the split adds no queries. A random half of a sample strays from the whole as far as
    the whole strays from its population, so the variance between folds is not divided by their
    number (the correction of Nadeau and Bengio, for halves).
    """
    test = blocked(folds)
    blocks = (~np.isnan(folds)).any(axis=1).sum()
    freedom = (len(values) - 1) * _freedom(blocks, queries) if test.freedom > 0 else 0
    return Tukey(values, test.error * np.sqrt(blocks + 1), freedom)


def margin(folds: np.ndarray, queries: int, alpha: float) -> float:
    """Half the width of one predictor's confidence interval, by the same reasoning."""
    values = folds[~np.isnan(folds)]
    freedom = _freedom(len(values), queries)
    if not freedom:
        return np.nan
    error = np.sqrt(values.var(ddof=1) * (1 + 1 / len(values)))
    return float(stdtrit(freedom, 1 - alpha / 2) * error)


def _freedom(folds: int, queries: int) -> float:
    """The variance is uncertain both for having few splits and for having few queries."""
    splits = folds / 2 - 1  # the two halves of a split mirror each other
    return 1 / (1 / splits + 1 / (queries - 1)) if splits > 0 else 0
