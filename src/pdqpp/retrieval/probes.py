"""The vectors of one pass over a corpus, and what they found.

The queries come first, then their variants, then each query's noisy copies for every σ.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from pdqpp.predictors.scoring import query_rng
from pdqpp.predictors.stability import DRAWS, Variant, perturb, places_in
from pdqpp.retrieval import hits
from pdqpp.storage import write_arrays


@dataclass(frozen=True)
class Probes:
    query_ids: Sequence[str]
    queries: np.ndarray
    variants: np.ndarray
    variant_owners: np.ndarray  # the place of each variant's query
    sigmas: Sequence[float]
    seed: int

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
    def of(cls, probes: Probes, top: np.ndarray, centroid: np.ndarray) -> Self:
        count = len(probes.queries)
        own, variants, noisy = np.split(top, [count, count + len(probes.variants)])
        noisy = noisy.reshape(count, len(probes.sigmas), DRAWS, top.shape[1])
        perturbed = np.empty(noisy.shape, np.min_scalar_type(top.shape[1]))
        for query in range(count if probes.sigmas else 0):
            perturbed[query] = places_in(_numbers(own[query]), hits.numbers_of(noisy[query]))
        return cls(
            np.array(probes.query_ids),
            probes.queries,
            centroid,
            own,
            probes.variant_owners,
            variants,
            np.array(probes.sigmas),
            perturbed,
        )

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
