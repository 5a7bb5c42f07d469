"""BM25 and query likelihood. Both are one sparse product of term counts and stored weights."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from pdqpp.collections.corpus import Corpus
from pdqpp.errors import InputError
from pdqpp.retrieval import hits
from pdqpp.storage import write_arrays
from pdqpp.text.counts import count_terms

_BLOCK = 50_000  # documents counted at once
_CELLS = 4_000_000  # scores held per batch


def corpus_counts(corpus: Corpus) -> tuple[list[str], sparse.csr_array]:
    """A vocabulary, and documents × terms counts with the documents in order of number."""
    column: dict[str, int] = {}
    blocks = []
    for start in range(0, corpus.size, _BLOCK):
        numbers = np.arange(start, min(start + _BLOCK, corpus.size))
        terms, counts = count_terms(corpus.texts_of(numbers))
        columns = np.array([column.setdefault(term, len(column)) for term in terms], np.int32)
        blocks.append((counts.data, columns[counts.indices], counts.indptr))
    if not column:
        raise InputError("no document of the corpus has a word that is not a stop word")
    parts = [sparse.csr_array(block, shape=(len(block[2]) - 1, len(column))) for block in blocks]
    return list(column), sparse.vstack(parts, format="csr")


@dataclass(frozen=True)
class LexicalIndex:
    """A score is Σ over query terms of weight + term offset + document offset."""

    column: dict[str, int]
    weights: sparse.csr_array  # terms × documents, positive wherever a document has the term
    term_offsets: np.ndarray
    document_offsets: np.ndarray

    @classmethod
    def build(cls, terms: list[str], counts: sparse.csr_array, settings: Mapping[str, Any]) -> Self:
        kept = [at for at, t in enumerate(terms) if len(t) >= settings.get("shortest_term", 1)]
        if not kept:
            raise InputError("the corpus has only stop words and terms below `shortest_term`")
        column, counts = {terms[at]: place for place, at in enumerate(kept)}, counts[:, kept]
        if settings["scoring"] == "bm25":
            weights = _bm25_weights(counts, settings["k1"], settings["b"])
            return cls(column, weights, np.zeros(len(kept)), np.zeros(counts.shape[0]))
        # ln((tf + μP) / (length + μ)) = ln(1 + tf / μP) + ln μP − ln(length + μ)
        prior = settings["mu"] * (counts.sum(axis=0) / counts.sum())
        gains = np.log1p(counts.data / prior[counts.indices])
        weights = sparse.csr_array((gains, counts.indices, counts.indptr), counts.shape).T.tocsr()
        return cls(column, weights, np.log(prior), -np.log(counts.sum(axis=1) + settings["mu"]))

    def search(self, texts: Sequence[str], depth: int) -> np.ndarray:
        """Packed hits, best first. Only documents that have one of a query's terms are ranked."""
        numbers = np.arange(self.weights.shape[1])
        top = []
        for asked, gains in self._gains(texts):
            offsets = np.outer(asked.sum(axis=1), self.document_offsets)
            scores = gains + offsets + (asked @ self.term_offsets)[:, None]
            packed = np.where(gains > 0, hits.pack(scores, numbers), hits.NO_HIT)
            top.append(hits.best(packed, depth).copy())
        return np.concatenate(top)

    def matches(self, texts: Sequence[str]) -> np.ndarray:
        """How many documents have any term of each text."""
        return np.concatenate([(gains > 0).sum(axis=1) for _, gains in self._gains(texts)])

    def _gains(self, texts: Sequence[str]) -> Iterator[tuple[sparse.csr_array, np.ndarray]]:
        terms, counts = count_terms(texts)
        # A term that the corpus lacks would make every likelihood zero, so it is dropped.
        known = [at for at, term in enumerate(terms) if term in self.column]
        counts = counts[:, known]
        columns = np.array([self.column[terms[at]] for at in known], np.int32)[counts.indices]
        asked = sparse.csr_array(
            (counts.data, columns, counts.indptr), (len(texts), len(self.column))
        )
        asked.sort_indices()  # one order of summation, whatever the other queries are
        size = max(1, _CELLS // self.weights.shape[1])
        for start in range(0, len(texts), size):
            batch = asked[start : start + size]
            yield batch, (batch @ self.weights).toarray()

    def save(self, path: Path) -> None:
        write_arrays(
            path,
            terms=np.frombuffer("\n".join(self.column).encode(), np.uint8),
            **{name: getattr(self.weights, name) for name in ("data", "indices", "indptr")},
            term_offsets=self.term_offsets,
            document_offsets=self.document_offsets,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            terms = saved["terms"].tobytes().decode().split("\n")
            offsets = saved["term_offsets"], saved["document_offsets"]
            parts = saved["data"], saved["indices"], saved["indptr"]
        weights = sparse.csr_array(parts, tuple(map(len, offsets)))
        return cls({term: at for at, term in enumerate(terms)}, weights, *offsets)


def query_scopes(queries: Mapping[str, str], corpus: Corpus) -> dict[str, float]:
    """The share of the documents that have any of each query's terms."""
    # Any weights would do, and these are the quickest to make.
    index = LexicalIndex.build(*corpus_counts(corpus), {"scoring": "dirichlet", "mu": 1})
    shares = index.matches(list(queries.values())) / corpus.size
    return dict(zip(queries, shares.tolist(), strict=True))


def _bm25_weights(counts: sparse.csr_array, k1: float, b: float) -> sparse.csr_array:
    import bm25s

    model = bm25s.BM25(k1=k1, b=b, method="lucene", dtype="float64")
    vocabulary = list(range(counts.shape[1]))
    built = model.build_index_from_ids(vocabulary, _Tokens(counts), show_progress=False)
    return sparse.csr_array((built["data"], built["indices"], built["indptr"]), counts.shape[::-1])


@dataclass(frozen=True)
class _Tokens:
    """Each document as the list that bm25s reads, without holding all the lists at once."""

    counts: sparse.csr_array

    def __len__(self) -> int:
        return self.counts.shape[0]

    def __iter__(self) -> Iterator[list[int]]:
        for start, stop in pairwise(self.counts.indptr):
            yield self.counts.indices[start:stop].repeat(self.counts.data[start:stop]).tolist()
