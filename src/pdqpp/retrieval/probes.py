"""The vectors of one pass over a corpus, and what they found.

The queries come first, then their variants, then each query's noisy copies for every σ.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from pdqpp.predictors.scoring import query_rng
from pdqpp.predictors.stability import DRAWS, Variant, perturb, places_in
from pdqpp.retrieval import hits
from pdqpp.storage import write_arrays

BLOCK_VECTORS = 8192


@dataclass(frozen=True)
class Probes:
    query_ids: Sequence[str]
    queries: np.ndarray
    variants: np.ndarray
    variant_owners: np.ndarray  # the place of each variant's query, in rising order
    sigmas: Sequence[float]
    seed: int

    def blocks(self) -> Iterator[Self]:
        """Runs of queries whose vectors and rankings fit in memory."""
        each = 1 + len(self.variants) / len(self.queries) + len(self.sigmas) * DRAWS
        size = math.ceil(BLOCK_VECTORS / each)
        for start in range(0, len(self.queries), size):
            theirs = slice(*np.searchsorted(self.variant_owners, [start, start + size]))
            yield replace(
                self,
                query_ids=self.query_ids[start : start + size],
                queries=self.queries[start : start + size],
                variants=self.variants[theirs],
                variant_owners=self.variant_owners[theirs] - start,
            )

    def vectors(self) -> np.ndarray:
        noisy = [
            perturb(query, sigma, query_rng(self.seed, query_id))
            for query_id, query in zip(self.query_ids, self.queries, strict=True)
            for sigma in self.sigmas
        ]
        return np.concatenate([self.queries, self.variants, *noisy])

    def owners(self) -> np.ndarray:
        """For each of `vectors`, the place of its query."""
        each = np.arange(len(self.queries))
        return np.concatenate([each, self.variant_owners, each.repeat(len(self.sigmas) * DRAWS)])


@dataclass(frozen=True)
class Found:
    """Rankings are rows of packed hits. Those of the noisy copies are kept as places."""

    query_ids: np.ndarray
    queries: np.ndarray
    centroid: np.ndarray
    rankings: np.ndarray
    variant_owners: np.ndarray
    variant_rankings: np.ndarray
    sigmas: np.ndarray
    perturbed: np.ndarray  # queries × σ × draws × places

    @classmethod
    def of(
        cls,
        probes: Probes,
        top_of: Callable[[Probes], np.ndarray],
        depth: int,
        centroid: np.ndarray,
    ) -> Self:
        """`top_of` ranks a block's vectors. Only one block's noisy rankings are held at a time."""
        shape = (len(probes.sigmas), DRAWS, depth)
        perturbed = np.empty((len(probes.queries), *shape), np.min_scalar_type(depth))
        own, variants, done = [], [], 0
        for block in probes.blocks():
            count = len(block.queries)
            first, second, noisy = np.split(top_of(block), [count, count + len(block.variants)])
            own.append(first.copy())
            variants.append(second.copy())
            if probes.sigmas:
                for at, copies in enumerate(noisy.reshape(count, *shape)):
                    perturbed[done + at] = places_in(_numbers(first[at]), hits.numbers_of(copies))
            done += count
        return cls(
            np.array(probes.query_ids),
            probes.queries,
            centroid,
            np.concatenate(own),
            probes.variant_owners,
            np.concatenate(variants),
            np.array(probes.sigmas),
            perturbed,
        )

    @classmethod
    def of_texts(
        cls,
        rank: Callable[[Sequence[str], int], np.ndarray],
        queries: Mapping[str, str],
        variants: Sequence[str],
        owners: Sequence[int],
        depth: int,
        own: np.ndarray | None,
    ) -> Self:
        """`rank` gives packed hits. `own` has a document for each query that it must not find."""
        top = rank([*queries.values(), *variants], depth + (own is not None))
        if own is not None:
            top = hits.without(top, own[[*range(len(queries)), *owners]], depth)
        (first, second), none = np.split(top, [len(queries)]), np.empty(0)
        ids, places = np.array(list(queries)), np.array(owners, int)
        return cls(ids, none, none, first, places, second, none, none)

    @cached_property
    def place_of(self) -> dict[str, int]:
        return {query_id: at for at, query_id in enumerate(self.query_ids.tolist())}

    def results(self, query_id: str) -> tuple[np.ndarray, np.ndarray]:
        """Document numbers and scores."""
        ranking = self.rankings[self.place_of[query_id]]
        return _numbers(ranking), _scores(ranking)

    def variants_of(self, query_id: str) -> list[Variant]:
        first, _ = self.results(query_id)
        rankings = self.variant_rankings[self.variant_owners == self.place_of[query_id]]
        return [Variant(places_in(first, _numbers(row)), _scores(row)) for row in rankings]

    def perturbed_of(self, query_id: str, sigma: float) -> np.ndarray:
        return self.perturbed[self.place_of[query_id], self.sigmas.tolist().index(sigma)]

    def save(self, path: Path) -> None:
        write_arrays(path, **{name: getattr(self, name) for name in self.__dataclass_fields__})

    @classmethod
    def load(cls, path: Path, perturbed: bool = False) -> Self:
        """The noisy copies are most of the file, so they are read only on request."""
        with np.load(path) as saved:
            wanted = {n: saved[n] for n in saved if perturbed or n != "perturbed"}
        return cls(**{"perturbed": np.empty(0), **wanted})


def _numbers(ranking: np.ndarray) -> np.ndarray:
    return hits.numbers_of(ranking[ranking != hits.NO_HIT])


def _scores(ranking: np.ndarray) -> np.ndarray:
    return hits.scores_of(ranking[ranking != hits.NO_HIT]).astype(np.float64)
