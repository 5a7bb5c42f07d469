"""How well predictions follow the truth. Each measure takes a row of predictions per setting."""

from collections.abc import Callable

import numpy as np

from pdqpp.evaluation.tau_ap import tau_ap

Measure = Callable[[np.ndarray, np.ndarray], np.ndarray]
_MOST_PAIRED = 1500  # queries up to which comparing all pairs beats SciPy's n log n, row by row


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1 along the last axis; ties share their mean rank."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    places = np.arange(values.shape[-1], dtype=np.int32)
    edges = np.ones((*values.shape[:-1], len(places) + 1), bool)
    np.not_equal(ordered[..., 1:], ordered[..., :-1], out=edges[..., 1:-1])
    first = np.maximum.accumulate(places * edges[..., :-1], axis=-1)
    from_end = np.maximum.accumulate(places * edges[..., :0:-1], axis=-1)[..., ::-1]
    result = np.empty(values.shape)
    np.put_along_axis(result, order, (first - from_end + len(places) + 1) / 2, axis=-1)
    return result


def pearson(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    x = predictions - predictions.mean(axis=1, keepdims=True)
    x /= np.abs(x).max(axis=1, keepdims=True)  # squares of 1e-200 or 1e200 do not fit a float
    y = truth - truth.mean()
    return (x * y).sum(axis=1) / np.sqrt((x * x).sum(axis=1) * (y * y).sum())


def kendall(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Tau-b."""
    count = len(truth)
    if count > _MOST_PAIRED:
        from scipy.stats import kendalltau

        return np.array([kendalltau(row, truth).statistic for row in predictions])
    order = np.argsort(truth)
    x = np.ascontiguousarray((2 * ranks(predictions))[:, order].T, np.int16)
    first_better = np.searchsorted(truth[order], truth[order], side="right")
    balance = np.zeros_like(x)
    for query, start in enumerate(first_better):
        balance[start:] += np.sign(x[start:] - x[query])
    # Sorted, a value is tied with as many earlier ones as it is far from the start of its run.
    ordered, places = np.sort(x.T, axis=1), np.arange(1, count, dtype=np.int32)
    untied = np.maximum.accumulate(places * (ordered[:, 1:] != ordered[:, :-1]), axis=1).sum(axis=1)
    return balance.sum(axis=0) / np.sqrt(untied * float((count - first_better).sum()))


def rank_errors(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each query's scaled absolute rank error."""
    return np.abs(ranks(predictions) - ranks(truth)) / len(truth)


def one_minus_smare(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    # Settings often tie on this measure, and then rounding picks one. Summing in this very order
    # picks the ones behind the published tables.
    return (1 - rank_errors(predictions, truth)).mean(axis=1)


MEASURES: dict[str, Measure] = {"kendall": kendall, "pearson": pearson, "1-smare": one_minus_smare}
_ALL_MEASURES = MEASURES | {"tau-ap": tau_ap}  # reported only on request


def quality(measure: str, predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The measure for each row, over the queries where the row is not NaN.

    It is undefined where the row or the truth is constant: such a row orders nothing.
    """
    values = np.full(len(predictions), np.nan)
    defined = ~np.isnan(predictions)
    groups: dict[bytes, list[int]] = {b"": np.flatnonzero(defined.all(axis=1)).tolist()}
    for row in np.flatnonzero(~defined.all(axis=1)).tolist():
        groups.setdefault(defined[row].tobytes(), []).append(row)
    for rows in filter(None, groups.values()):
        queries = defined[rows[0]]
        x, y = np.ascontiguousarray(predictions[rows][:, queries]), truth[queries]
        varies = (x != x[:, :1]).any(axis=1)
        if varies.any() and (y != y[0]).any():
            values[np.array(rows)[varies]] = _ALL_MEASURES[measure](x[varies], y)
    return values
