"""What acting on the predictions gains, between choosing at random and knowing the truth."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import Drawing, line_styles, panels, shared_legend
from pdqpp.reporting.results import Results

if TYPE_CHECKING:
    import pandas as pd

_REFERENCES = {
    "random": {"color": "#777777", "linestyle": ":", "linewidth": 1.2},
    "oracle": {"color": "#000000", "linestyle": "-", "linewidth": 0.8},
}
_HELD_OUT = "Settings and thresholds come from the other half of the queries"


@exhibits.figure("abstention", place=7)
def abstention(results: Results) -> Drawing:
    numbers, size = results["abstention"], (max(2.1, 4 / len(results.collections)), 2.1)
    figure, grid = panels(len(results.retrievers), len(results.collections), size, sharex=True)
    for retriever, row in zip(results.retrievers, grid, strict=True):
        for collection, axes in zip(results.collections, row, strict=True):
            own = (numbers["collection"] == collection) & (numbers["retriever"] == retriever)
            _curves(axes, results, numbers[own], "coverage", "risk")
            axes.set_title(f"{retriever} on {collection}")
        row[0].set_ylabel(f"risk: 1 − mean {results.metric}")
    for axes in grid[-1]:
        axes.set_xlabel("share of queries answered")
    figure.suptitle(f"Abstaining\n{_HELD_OUT}", fontsize=9)
    shared_legend(figure)
    return Drawing(figure, numbers)


@exhibits.figure("routing", place=8, when=lambda outline: outline.route)
def routing(results: Results) -> Drawing:
    numbers, route = results["routing"], " to ".join(results.outline.route or ())
    size = (max(2.1, 4 / len(results.collections)), 2.5)
    figure, [row] = panels(1, len(results.collections), size)
    for collection, axes in zip(results.collections, row, strict=True):
        _curves(axes, results, numbers[numbers["collection"] == collection], "cost", "gain")
        axes.set(title=collection, xlabel="cost: share of queries sent")
    row[0].set_ylabel(f"gain in mean {results.metric}")
    figure.suptitle(f"Sending queries from {route}\n{_HELD_OUT}", size=9)
    shared_legend(figure)
    return Drawing(figure, numbers)


def _curves(axes: Any, results: Results, numbers: pd.DataFrame, x: str, y: str) -> None:
    predictors = zip(results.outline.deciders, line_styles(), strict=False)
    styles = {name: style | {"markevery": 4, "linewidth": 1.2} for name, style in predictors}
    for name, style in (styles | _REFERENCES).items():
        if len(line := numbers[numbers["predictor"] == name]):
            axes.plot(line[x], line[y], label=results.label(name), **style)
    if numbers.empty:
        axes.text(0.5, 0.5, "no run", ha="center", transform=axes.transAxes)
