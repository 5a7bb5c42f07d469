"""What a lexical predictor sees of one query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class Terms:
    """One query's terms. Columns and term numbers refer to one alphabetical vocabulary."""

    query: np.ndarray  # the number of each query term that the corpus has, with repeats
    df: np.ndarray  # per term: documents of the corpus that have it
    cf: np.ndarray  # per term: occurrences in the corpus
    documents: int
    tokens: int
    pooled: Any  # the counts of a whole run, cut down only if a predictor reads its results
    rows: np.ndarray  # those of this query's results

    @cached_property
    def counts(self) -> Any:
        """Results × terms, a SciPy CSR array."""
        return self.pooled[self.rows]

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    def top(self, depth: int) -> Self:
        return self if depth >= len(self.rows) else replace(self, rows=self.rows[:depth])
