"""A hit packed into one integer, so that sorting integers sorts by score and then by id."""

import numpy as np

NO_HIT = np.iinfo(np.int64).min


def pack(scores: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Float32 scores above 32-bit document numbers."""
    bits = (scores.astype(np.float32) + np.float32(0)).view(np.int32)  # adding 0 turns -0 into 0
    return (_monotone(bits).astype(np.int64) << 32) | numbers


def scores_of(hits: np.ndarray) -> np.ndarray:
    return _monotone((hits >> 32).astype(np.int32)).view(np.float32)


def numbers_of(hits: np.ndarray) -> np.ndarray:
    return hits & 0xFFFFFFFF


def best(hits: np.ndarray, depth: int) -> np.ndarray:
    """The top of each row, best first."""
    if hits.shape[1] > 2 * depth:
        hits = np.partition(hits, -depth, axis=1)[:, -depth:]
    return np.sort(hits, axis=1)[:, : -depth - 1 : -1]


def without(hits: np.ndarray, numbers: np.ndarray, depth: int) -> np.ndarray:
    """The top of each row, less one document."""
    return best(np.where(numbers_of(hits) == numbers[:, None], NO_HIT, hits), depth)


def _monotone(bits: np.ndarray) -> np.ndarray:
    """Negative floats order backwards as integers. This mends that, and is its own inverse."""
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)
