"""Ranking predictors over blocks: mean ranks, Friedman, and Wilcoxon with Holm's correction."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests

from pdqpp.evaluation.measures import ranks

_EXACT_UP_TO = 13  # blocks; with ties, SciPy would enumerate signs in Python up to here


@dataclass(frozen=True)
class Ranked:
    mean_ranks: np.ndarray  # 1 is best
    p_values: np.ndarray  # predictors × predictors, Holm-corrected
    friedman_p: float


def rank_predictors(losses: np.ndarray) -> Ranked:
    """`losses` is repetitions × blocks × predictors, and smaller is better.

    Repetitions reuse the blocks. Averaging losses over them first would hide the luck of tuning and
    find false differences, so each is tested alone and the median p-value stands.
    """
    losses = losses.round(12)  # equal but for the order of a sum is a tie
    count = losses.shape[2]
    pairs = list(combinations(range(count), 2))
    p_values = np.ones((count, count))
    if pairs:
        raw = [np.median(wilcoxon(losses[..., a] - losses[..., b])) for a, b in pairs]
        # One pair needs no correction, and statsmodels runs a full garbage collection per call.
        holm = multipletests(raw, method="holm")[1] if len(raw) > 1 else raw
        for (a, b), corrected in zip(pairs, holm, strict=True):
            p_values[a, b] = p_values[b, a] = corrected
    friedman = np.nan
    if count > 2 and np.ptp(losses, axis=2).any(axis=1).all():
        friedman = float(np.median([stats.friedmanchisquare(*one.T).pvalue for one in losses]))
    return Ranked(ranks(losses).mean(axis=(0, 1)), p_values, friedman)


def wilcoxon(differences: np.ndarray) -> np.ndarray:
    """Two-sided signed-rank p-values, one per row. Zeros count half for each side."""
    differences = differences.round(12)
    blocks = differences.shape[1]
    if blocks > _EXACT_UP_TO:
        p_values = stats.wilcoxon(differences, zero_method="zsplit", axis=1).pvalue
        return np.where(differences.any(axis=1), p_values, 1.0)
    signed = ranks(np.abs(differences)) * np.sign(differences)
    flips = 1 - 2 * (np.arange(2**blocks)[:, None] >> np.arange(blocks) & 1)
    return (np.abs(signed @ flips.T) >= np.abs(signed.sum(axis=1, keepdims=True))).mean(axis=1)
