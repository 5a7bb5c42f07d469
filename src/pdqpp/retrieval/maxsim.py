"""Exact late interaction: every token of a query against every token of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pdqpp.retrieval import hits
from pdqpp.storage import write_arrays

_QUERIES_AT_ONCE = 32
_TOKENS_AT_ONCE = 2048  # of documents; the similarities of one block then stay in cache


@dataclass(frozen=True)
class TokenVectors:
    """The vectors of several texts' tokens, one text after another. No text is without one."""

    vectors: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[np.ndarray]) -> Self:
        return cls(np.concatenate(texts, dtype=np.float32), np.array(list(map(len, texts))))

    def texts(self) -> list[np.ndarray]:
        return np.split(self.vectors, np.cumsum(self.lengths)[:-1])

    def save(self, path: Path) -> None:
        write_arrays(path, vectors=self.vectors, lengths=self.lengths)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(**saved)


def maxsim(queries: TokenVectors, documents: TokenVectors) -> np.ndarray:
    """Queries × documents: the sum over a query's tokens of each one's best match."""
    edges = np.cumsum([0, *documents.lengths])
    best = np.empty((len(documents.lengths), len(queries.vectors)), np.float32)
    first = 0
    while first < len(best):
        last = max(first + 1, int(np.searchsorted(edges, edges[first] + _TOKENS_AT_ONCE)) - 1)
        similarities = documents.vectors[edges[first] : edges[last]] @ queries.vectors.T
        # Several times faster than np.maximum.reduceat, which is not vectorised across columns.
        for at, own in enumerate(np.split(similarities, edges[first + 1 : last] - edges[first])):
            own.max(axis=0, out=best[first + at])
        first = last
    starts = np.cumsum([0, *queries.lengths[:-1]])
    return np.add.reduceat(best, starts, axis=1, dtype=np.float64).T


def search(
    queries: TokenVectors, documents: TokenVectors, numbers: np.ndarray, depth: int
) -> np.ndarray:
    """Packed hits, best first. `numbers` are those of `documents` in their corpus."""
    asked, top = queries.texts(), []
    for start in range(0, len(asked), _QUERIES_AT_ONCE):
        scores = maxsim(TokenVectors.of(asked[start : start + _QUERIES_AT_ONCE]), documents)
        top.append(hits.best(hits.pack(scores, numbers), depth).copy())
    return np.concatenate(top)
