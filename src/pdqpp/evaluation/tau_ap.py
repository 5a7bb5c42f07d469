"""AP correlation with ties (tau_ap_b of Urbano and Marrero 2017), which weighs the top most."""

import numpy as np


def tau_ap(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each row of predictions. Neither a row nor the truth may be constant."""
    order = np.argsort(truth)
    above_in_truth = _above(truth[order])
    above_in_row = np.array([_above(row) for row in predictions[:, order]])
    # These counts order the queries as the predictions do, backwards, and compare faster.
    places = np.ascontiguousarray(above_in_row.T, np.min_scalar_type(len(truth)))
    above_in_both = np.column_stack(
        [
            (places[len(truth) - count :] < places[query]).sum(axis=0)
            for query, count in enumerate(above_in_truth)
        ]
    )
    return _agreement(above_in_both, above_in_truth) + _agreement(above_in_both, above_in_row) - 1


def _above(values: np.ndarray) -> np.ndarray:
    """How many of the values are greater than each."""
    return len(values) - np.searchsorted(np.sort(values), values, side="right")


def _agreement(in_both: np.ndarray, in_one: np.ndarray) -> np.ndarray:
    return (in_both / np.maximum(in_one, 1)).sum(axis=-1) / (in_one > 0).sum(axis=-1)
