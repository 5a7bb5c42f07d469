"""The numbers of the critical-difference diagram: predictors ranked over all runs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pdqpp.evaluation.outcome import Outcome
from pdqpp.evaluation.ranking import rank_predictors
from pdqpp.formats.tidy import Tidy


def mean_ranks(outcomes: Sequence[Outcome], names: list[str], split_level: bool) -> list[Tidy]:
    """The ranks, and the p-value of each pair."""
    losses = {"queries": _by_query(outcomes, names)}
    if split_level:
        losses["cells"] = _by_cell(outcomes, names)
    rank_rows, p_rows = [], []
    for unit, (ranked_names, table) in losses.items():
        if not table.size:
            continue
        result = rank_predictors(table)
        for at, name in enumerate(ranked_names):
            row = {"unit": unit, "predictor": name}
            facts = {"blocks": table.shape[1], "friedman_p": result.friedman_p}
            rank_rows.append(row | {"mean_rank": result.mean_ranks[at]} | facts)
            others = zip(ranked_names, result.p_values[at], strict=True)
            p_rows += [row | {"other": other, "p": p} for other, p in others]
    return [
        Tidy("unit predictor mean_rank blocks friedman_p", rank_rows),
        Tidy("unit predictor other p", p_rows),
    ]


def _by_query(outcomes: Sequence[Outcome], names: list[str]) -> tuple[list[str], np.ndarray]:
    """A query is one block, however many retrievers ran it and collections ask it."""
    frames = []
    for one in outcomes:
        errors, predictors = one.tuning.errors, list(one.tuning.settings)
        if predictors:
            asked = one.effectiveness.values
            blocks = [f"{q} {one.queries[q].strip() or one.collection}" for q in asked]
            index = pd.MultiIndex.from_product([range(errors.shape[1]), blocks])
            frames.append(pd.DataFrame(errors.reshape(len(predictors), -1).T, index, predictors))
    # A run without a defined predictor says nothing. Of the rest, all must have a predictor.
    frames = [frame for frame in frames if frame.notna().any(axis=None)]
    everywhere = [n for n in names if all(n in f and f[n].notna().any() for f in frames)]
    if not frames or not everywhere:
        return [], np.empty(0)
    # Having no prediction for a query is worse than any error.
    means = pd.concat(frames)[everywhere].fillna(1.0).groupby(level=[0, 1]).mean()
    return everywhere, means.to_numpy().reshape(means.index.levshape[0], -1, len(everywhere))


def _by_cell(outcomes: Sequence[Outcome], names: list[str]) -> tuple[list[str], np.ndarray]:
    """As published: each collection, retriever and measure is a block."""
    rows = [one.names | row for one in outcomes for row in one.tuning.comparisons]
    quality = pd.DataFrame(rows).query("table == 'main'")
    blocks = ["collection", "retriever", "measure"]
    table = quality.pivot(index=blocks, columns="predictor", values="value")
    table = table.reindex(columns=names).dropna(axis="columns")
    return list(table.columns), -table.to_numpy()[None]
