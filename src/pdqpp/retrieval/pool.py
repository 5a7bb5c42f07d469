"""A run in which every retrieved document is listed once, however many queries found it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from pdqpp.errors import InputError
from pdqpp.formats.runs import NO_RESULTS, Ranking, Run
from pdqpp.retrieval import hits
from pdqpp.storage import write_arrays

if TYPE_CHECKING:
    from pdqpp.collections.corpus import Corpus


@dataclass(frozen=True)
class Pool:
    query_ids: list[str]
    offsets: np.ndarray  # where each query's results start in `rows` and `scores`
    rows: np.ndarray  # places in `doc_ids`
    scores: np.ndarray
    packed_ids: np.ndarray  # UTF-8, one id a line: most predictors never unpack them
    left_out: int = 0  # queries of the run that are not among `query_ids`

    @classmethod
    def of(cls, run: Run, query_ids: Sequence[str]) -> Self:
        """A query that the run lacks gets an empty list."""
        rankings = [run.get(query_id, NO_RESULTS) for query_id in query_ids]
        pooled: dict[str, int] = {}
        results = chain.from_iterable(ranking.doc_ids for ranking in rankings)
        rows = np.fromiter((pooled.setdefault(doc, len(pooled)) for doc in results), np.int32)
        offsets = np.cumsum([0, *(len(ranking.scores) for ranking in rankings)])
        scores = np.concatenate([ranking.scores for ranking in rankings])
        left_out = len(run.keys() - set(query_ids))
        return cls(list(query_ids), offsets, rows, scores, _packed(pooled), left_out)

    @classmethod
    def of_hits(cls, query_ids: Sequence[str], top: np.ndarray, corpus: "Corpus") -> Self:
        """Straight from a search. As with a run file, the queries without results come last."""
        if (top == hits.NO_HIT).all():
            raise InputError("no query has a result: none shares a term with the corpus")
        order = np.argsort((top == hits.NO_HIT).all(axis=1), kind="stable")
        top = top[order]
        real = top != hits.NO_HIT
        found = top[real]
        numbers, scores = hits.numbers_of(found), hits.scores_of(found).astype(np.float64)
        pooled = np.bincount(numbers, minlength=corpus.size) > 0
        rows = (np.cumsum(pooled, dtype=np.int32) - 1)[numbers]
        offsets, ids = np.cumsum([0, *real.sum(axis=1)]), corpus.ids_of(np.flatnonzero(pooled))
        return cls([query_ids[at] for at in order], offsets, rows, scores, _packed(ids))

    @cached_property
    def doc_ids(self) -> list[str]:
        return self.packed_ids.tobytes().decode().split("\n") if len(self.rows) else []

    @cached_property
    def place_of(self) -> dict[str, int]:
        return {query_id: at for at, query_id in enumerate(self.query_ids)}

    def rows_of(self, query_id: str) -> np.ndarray:
        return self.rows[self._span(query_id)]

    def scores_of(self, query_id: str) -> np.ndarray:
        # A copy, since a user's predictor may change its argument.
        return self.scores[self._span(query_id)].copy()

    def first_results(self) -> dict[str, str]:
        """The top document of each query that has one."""
        answered = (query_id for query_id in self.query_ids if len(self.rows_of(query_id)))
        return {query_id: self.doc_ids[self.rows_of(query_id)[0]] for query_id in answered}

    def as_run(self) -> Run:
        ids = np.array(self.doc_ids, object)
        return {
            q: Ranking(ids[self.rows_of(q)].tolist(), self.scores_of(q)) for q in self.query_ids
        }

    def _span(self, query_id: str) -> slice:
        at = self.place_of[query_id]
        return slice(self.offsets[at], self.offsets[at + 1])

    def save(self, path: Path) -> None:
        write_arrays(path, **{name: getattr(self, name) for name in self.__dataclass_fields__})

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            plain = {name: saved[name].tolist() for name in ("query_ids", "left_out")}
            return cls(**{**saved, **plain})


def _packed(ids: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(ids).encode(), np.uint8)
