"""Running a predictor on evidence."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pdqpp.predictors.declaration import Grid, Predictor

DEFAULT_SEED = 12345

RunEvidence = Mapping[str, Callable[[str], Any]]  # need → its value for a query id


def query_rng(seed: int, query_id: str) -> np.random.Generator:
    """The same draws for a query whatever other queries and jobs there are."""
    digest = hashlib.sha256(query_id.encode(errors="replace")).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:8])])


def score_query(
    predictor: Predictor, grid: Grid, evidence: Mapping[str, Any], results: int | None
) -> np.ndarray:
    """One value per setting, NaN where undefined. `results` is the length of the query's list."""
    shape = [len(values) for values in grid.values()]
    if results == 0 and predictor.reads_results:
        return np.full(shape, np.nan).ravel()
    axes = {}
    for at, (name, values) in enumerate(grid.items()):
        parameter = predictor.parameters[name]
        axis = np.array(values, None if parameter.positive else object)
        axis = axis.reshape([-1 if other == at else 1 for other in range(len(shape))])
        axes[name] = np.minimum(axis, results) if parameter.is_depth and results else axis
    scored = np.empty(shape)
    with np.errstate(all="ignore"):
        scored[...] = predictor.function(**{n: evidence[n] for n in predictor.needs}, **axes)
    return np.where(np.isfinite(scored), scored, np.nan).ravel()


def score_run(
    predictor: Predictor,
    grid: Grid,
    query_ids: Sequence[str],
    evidence: RunEvidence,
    seed: int = DEFAULT_SEED,
) -> np.ndarray:
    """Settings × queries."""
    sources = {**evidence, "rng": lambda query_id: query_rng(seed, query_id)}
    columns = [
        score_query(
            predictor,
            grid,
            {need: sources[need](query_id) for need in predictor.needs},
            len(sources["scores"](query_id)),
        )
        for query_id in query_ids
    ]
    return np.column_stack(columns)
