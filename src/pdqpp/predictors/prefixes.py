"""Statistics of the top k values for every k at once. Entry k − 1 belongs to the top k."""

import numpy as np


def means(values: np.ndarray) -> np.ndarray:
    return np.cumsum(values, axis=-1) / np.arange(1, values.shape[-1] + 1)


def deviations(values: np.ndarray, ddof: int = 0) -> np.ndarray:
    # Measuring from the first value keeps the digits of scores like 710 ± 1.
    shifted = values - values[..., :1]
    sizes = np.arange(1, values.shape[-1] + 1)
    squares = np.cumsum(shifted**2, axis=-1) - np.cumsum(shifted, axis=-1) ** 2 / sizes
    return np.sqrt(np.maximum(squares, 0) / (sizes - ddof))


def along(axis: np.ndarray) -> np.ndarray:
    """0, 1, 2, … in the shape of a parameter: indexes a table with one row per value."""
    return np.arange(axis.size).reshape(axis.shape)
