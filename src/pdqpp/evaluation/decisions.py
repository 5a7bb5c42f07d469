"""What acting on predictions gains. Settings, weights and thresholds come from the other half."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import ndtri

Row = dict[str, float | str]
SHARES = np.arange(21) / 20


def abstention(
    predicted: Mapping[str, np.ndarray], truth: np.ndarray, folds: np.ndarray, alpha: float
) -> Iterator[Row]:
    """Answer the queries predicted best. Risk is 1 − their mean effectiveness.

    `predicted` holds `fold_predictions` by predictor.
    """
    for share in SHARES[1:].tolist():
        for name, answered in _policies(predicted, truth, folds, share):
            if answered.any():
                risk = 1 - np.average(truth, weights=answered)
                deviations = answered * (1 - truth - risk) / answered.mean()
                point = {"predictor": name, "target": share, "coverage": answered.mean()}
                yield point | {"risk": risk} | _interval(risk, deviations, alpha)


def routing(
    predicted: Mapping[str, np.ndarray], gains: np.ndarray, folds: np.ndarray, alpha: float
) -> Iterator[Row]:
    """Keep the queries predicted best, and send the others on. Cost is the share that is sent.

    `gains` is what each query wins by being sent.
    """
    for share in SHARES.tolist():
        for name, kept in _policies(predicted, -gains, folds, 1 - share):
            won = (1 - kept) * gains
            point = {"predictor": name, "target": share, "cost": 1 - kept.mean()}
            yield point | {"gain": won.mean()} | _interval(won.mean(), won, alpha)


def _policies(
    predicted: Mapping[str, np.ndarray], merit: np.ndarray, folds: np.ndarray, share: float
) -> Iterator[tuple[str, np.ndarray]]:
    """For each way to accept a share of the queries: how often it accepts each one."""
    for name, rows in predicted.items():
        if not np.isnan(rows).all():
            yield name, _accepted(rows, folds, share)
    yield "random", np.full(len(merit), share)
    places = np.argsort(np.argsort(-merit, kind="stable"))
    yield "oracle", np.clip(share * len(merit) - places, 0, 1)


def _accepted(rows: np.ndarray, folds: np.ndarray, share: float) -> np.ndarray:
    if share in (0, 1):
        return np.full(folds.shape[1], share)
    # These quantiles let a new query pass with the chance asked for, also in a small sample.
    thresholds = [
        np.quantile(row[~fold], 1 - share, method="weibull")
        for row, fold in zip(rows, folds, strict=True)
    ]
    # Where tuning found no setting, the row is NaN, and the policy is to draw lots.
    passed = np.where(np.isnan(rows), share, rows >= np.array(thresholds)[:, None])
    return np.average(passed, axis=0, weights=folds)


def _interval(value: float, parts: np.ndarray, alpha: float) -> Row:
    """For new queries under the same thresholds."""
    margin = ndtri(1 - alpha / 2) * parts.std(ddof=1) / np.sqrt(len(parts))
    return {"low": value - margin, "high": value + margin}
