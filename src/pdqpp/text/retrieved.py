"""The terms of a run's queries and documents, with their corpus statistics."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from pdqpp.storage import write_arrays
from pdqpp.text.counts import TermStatistics, count_terms
from pdqpp.text.terms import Terms


@dataclass(frozen=True)
class RetrievedTerms:
    counts: sparse.csr_array  # a row for each query, then one for each document
    queries: int
    df: np.ndarray
    cf: np.ndarray
    documents: int
    tokens: int

    @classmethod
    def count(
        cls, queries: Sequence[str], documents: Sequence[str], statistics: TermStatistics
    ) -> Self:
        vocabulary, counts = count_terms([*queries, *documents])
        counts.sort_indices()
        df, cf = statistics.frequencies(vocabulary)
        return cls(counts, len(queries), df, cf, statistics.documents, statistics.tokens)

    def of(self, query: int, results: np.ndarray) -> Terms:
        span = slice(*self.counts.indptr[query : query + 2])
        asked = np.repeat(self.counts.indices[span], self.counts.data[span])
        statistics = self.df, self.cf, self.documents, self.tokens
        return Terms(asked[self.df[asked] > 0], *statistics, self.counts, results + self.queries)

    def save(self, path: Path) -> None:
        parts = {name: getattr(self.counts, name) for name in ("data", "indices", "indptr")}
        sizes = [self.queries, self.documents, self.tokens]
        write_arrays(path, **parts, df=self.df, cf=self.cf, sizes=sizes)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            offsets, df = saved["indptr"], saved["df"]
            shape = (len(offsets) - 1, len(df))
            counts = sparse.csr_array((saved["data"], saved["indices"], offsets), shape=shape)
            queries, documents, tokens = saved["sizes"].tolist()
            return cls(counts, queries, df, saved["cf"], documents, tokens)
