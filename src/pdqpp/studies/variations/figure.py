"""Figure 1 of Scells et al. 2018: how each topic's variations spread around its own query."""

import numpy as np

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import COLOURS, Drawing, panels, shared_legend
from pdqpp.reporting.section import Findings
from pdqpp.studies.variations.plan import Setup

_QUANTILES = {"least": 0, "lower": 0.25, "median": 0.5, "upper": 0.75, "most": 1}


@exhibits.figure("variations-spread")
def spread(findings: Findings[Setup]) -> Drawing:
    import pandas as pd

    wordings, metric = findings.data["wordings"], findings.setup.metric
    cells = wordings.groupby(["collection", "retriever"], sort=False)
    figure, grid = panels(len(cells), 2, (4.2, 2.1))
    numbers = []
    for ((collection, retriever), own), row in zip(cells, grid, strict=True):
        seeds = own[own["variation"] == 0].sort_values("value", ascending=False, kind="stable")
        varied, x = own[own["variation"] > 0].groupby("query_id"), np.arange(1, len(seeds) + 1)
        width = min(6, 170 / len(seeds))
        for column, label, axes in zip(("terms", "value"), ("Terms", metric), row, strict=True):
            box = seeds[["collection", "retriever", "query_id"]].assign(
                of=label, seed=seeds[column]
            )
            for name, share in _QUANTILES.items():
                box[name] = box["query_id"].map(varied[column].quantile(share))
            axes.vlines(x, box["least"], box["most"], "#999999", lw=width / 5, label="range")
            axes.vlines(x, box["lower"], box["upper"], COLOURS[4], lw=width, label="middle half")
            axes.plot(x, box["median"], "_", color="black", ms=width, label="median variation")
            axes.plot(x, box["seed"], "o", color=COLOURS[0], ms=max(1.2, width / 1.7), label="seed")
            axes.set(title=f"{retriever} on {collection}", ylabel=label)
            axes.locator_params(axis="both" if column == "terms" else "x", integer=True)
            numbers.append(box)
    for axes in grid[-1]:
        axes.set_xlabel(f"Topics, by falling {metric} of the seed query")
    shared_legend(figure)
    return Drawing(figure, pd.concat(numbers))
