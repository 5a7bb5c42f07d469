"""Reciprocal rank fusion (Cormack et al. 2009)."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from pdqpp.formats.runs import Ranking, rank


def fuse(rankings: Iterable[Ranking], k: int) -> Ranking:
    """A document scores 1 / (k + its rank) in each list that has it."""
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        for place, doc_id in enumerate(ranking.doc_ids, k + 1):
            scores[doc_id] += 1 / place
    # In 32 bits, the same ranks in another order of the lists are a tie.
    return rank(list(scores), np.array(list(scores.values()), np.float32).astype(np.float64))
