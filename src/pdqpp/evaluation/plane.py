"""The numbers of Figure 1: the best and the worst query of a run, seen with their first pivot."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pdqpp.predictors.scoring import RunEvidence

_SHOWN = 20  # results


def easy_and_hard(evidence: RunEvidence, truth: Mapping[str, float]) -> Iterator[dict[str, Any]]:
    """In the plane of the query and the pivot, which keeps every product with either exactly."""
    answered = [query_id for query_id in truth if len(evidence["scores"](query_id))]
    for role, choose in (("easy", max), ("hard", min)):
        query_id = choose(answered, key=truth.__getitem__)
        query, docs = evidence["query"](query_id), evidence["docs"](query_id)[:_SHOWN]
        axes, triangle = np.linalg.qr(np.column_stack([query, docs[0]]))
        points = np.vstack([query, docs]) @ (axes * np.where(np.diag(triangle) < 0, -1, 1))
        pivot = points[1] / max(np.linalg.norm(points[1]), 1e-300)
        shadows = np.outer(points @ pivot, pivot)
        shifts = points @ points[0] - shadows @ shadows[0]
        facts = {"role": role, "query_id": query_id, "text": evidence["text"](query_id)}
        names = ("x", "y", "projected_x", "projected_y", "shift")
        for rank, numbers in enumerate(np.column_stack([points, shadows, shifts]).tolist()):
            own = {"actual": truth[query_id], "rank": rank}  # rank 0 is the query
            yield facts | own | dict(zip(names, numbers, strict=True))
