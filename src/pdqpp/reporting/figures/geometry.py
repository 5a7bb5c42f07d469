"""Figure 1: an easy and a hard query, in the plane of the query and its first pivot."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import COLOURS, Drawing, panels, shared_legend
from pdqpp.reporting.results import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


@exhibits.figure("geometry", place=3, when=lambda outline: outline.has_vectors)
def geometry(results: Results) -> Drawing:
    points = results["geometry"]
    figure, axes = panels(2, 2, (3.3, 2.5), sharex="row", sharey="row", height_ratios=[3, 2])
    for (plane, shifts), (role, own) in zip(axes.T, points.groupby("role"), strict=True):
        query, docs = own.iloc[0], own.iloc[1:]
        text = textwrap.fill(textwrap.shorten(query["text"] or query["query_id"], 90), 48)
        plane.set_title(f"{role.capitalize()}: {results.metric} = {query['actual']:.2f}\n“{text}”")
        _draw_plane(plane, own)
        shifts.bar(docs["rank"], docs["shift"], color=COLOURS[0])
        shifts.axhline(0, color="black", linewidth=0.6)
        shifts.xaxis.get_major_locator().set_params(integer=True)
        shifts.set(xlabel="rank of the result")
    axes[0, 0].set_ylabel("towards the pivot")
    axes[1, 0].set_ylabel("score lost by projection")
    figure.suptitle(f"{points['retriever'].iloc[0]} on {points['collection'].iloc[0]}", fontsize=9)
    shared_legend(figure)
    return Drawing(figure, points)


def _draw_plane(axes: Axes, points: DataFrame) -> None:
    query, pivot, others = points.iloc[:1], points.iloc[1:2], points.iloc[2:]
    for ends in points.itertuples():
        axes.plot([ends.x, ends.projected_x], [ends.y, ends.projected_y], ":", color="0.5", lw=0.7)
    line = points.sort_values("projected_x")
    axes.plot(
        line["projected_x"], line["projected_y"], color=COLOURS[1], lw=1, label="pivot's direction"
    )
    axes.plot(others["x"], others["y"], "o", color=COLOURS[0], ms=3.5, label="results")
    axes.plot(pivot["x"], pivot["y"], "D", color=COLOURS[1], ms=6, label="pivot (top result)")
    axes.plot(query["x"], query["y"], "*", color="black", ms=11, label="query")
    axes.set(xlabel="along the query", aspect="equal")
