"""The numbers of the critical-difference diagram."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pdqpp.collections.topics import Topics
from pdqpp.evaluation.ranking import rank_predictors
from pdqpp.formats.tidy import read_frame, write_csv
from pdqpp.storage import read_json


def rank(study: Path, quality: Path, ranks: Path, p_values: Path) -> None:
    cells, outline = read_json(study)["cells"], read_json(study)["outline"]
    names = outline["tables"]["main"]
    losses = {"queries": _by_query(cells, names)}
    if outline["split_level"]:
        losses["cells"] = _by_cell(read_frame(quality), names)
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
    write_csv(ranks, ["unit", "predictor", "mean_rank", "blocks", "friedman_p"], rank_rows)
    write_csv(p_values, ["unit", "predictor", "other", "p"], p_rows)


def _by_query(cells: list[dict[str, Any]], names: list[str]) -> tuple[list[str], np.ndarray]:
    """A query is one block, however many retrievers ran it and collections ask it."""
    frames = []
    for cell in cells:
        texts = Topics.load(Path(cell["topics"])).queries
        with np.load(cell["errors"]) as saved:
            errors, predictors = saved["errors"], saved["predictors"].tolist()
            query_ids = saved["query_ids"].tolist()
        if predictors:
            blocks = [f"{q} {texts[q].strip() or cell['collection']}" for q in query_ids]
            index = pd.MultiIndex.from_product([range(errors.shape[1]), blocks])
            frames.append(pd.DataFrame(errors.reshape(len(predictors), -1).T, index, predictors))
    # A cell without a defined predictor says nothing. Of the rest, all must have a predictor.
    frames = [frame for frame in frames if frame.notna().any(axis=None)]
    everywhere = [n for n in names if all(n in f and f[n].notna().any() for f in frames)]
    if not frames or not everywhere:
        return [], np.empty(0)
    # Having no prediction for a query is worse than any error.
    means = pd.concat(frames)[everywhere].fillna(1.0).groupby(level=[0, 1]).mean()
    return everywhere, means.to_numpy().reshape(means.index.levshape[0], -1, len(everywhere))


def _by_cell(quality: pd.DataFrame, names: list[str]) -> tuple[list[str], np.ndarray]:
    """As published: each collection, retriever and measure is a block."""
    blocks = ["collection", "retriever", "measure"]
    table = quality.pivot(index=blocks, columns="predictor", values="value")
    table = table.reindex(columns=names).dropna(axis="columns")
    return list(table.columns), -table.to_numpy()[None]
