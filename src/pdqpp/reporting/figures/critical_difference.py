"""Figure 2: mean ranks, with bars over predictors that no test tells apart."""

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import COLOURS, Drawing, panels
from pdqpp.reporting.results import Results

_TITLES = {
    "queries": "Mean rank over {} queries, by rank error (1 is best)",
    "cells": "Mean rank over {} table cells, as published (not valid for new queries)",
}


@exhibits.figure("critical-difference", place=1)
def over_queries(results: Results) -> Drawing:
    return _diagram(results, "queries")


@exhibits.figure(
    "critical-difference-as-published", place=2, when=lambda outline: outline.split_level
)
def as_published(results: Results) -> Drawing:
    return _diagram(results, "cells")


def _diagram(results: Results, unit: str) -> Drawing:
    import scikit_posthocs

    ranks, p_values = results.ranks(unit), results.p_values(unit)
    numbers = ranks.merge(p_values.add_prefix("p against ").reset_index(), on="predictor")
    figure, [[axes]] = panels(1, 1, (6.5, 1.2 + 0.14 * len(ranks)))
    if len(ranks) < 2:
        axes.text(
            0.5, 0.5, "Ranking needs two predictors that are defined on every run", ha="center"
        )
        axes.set_axis_off()
        return Drawing(figure, numbers)
    labels = [results.label(name) for name in ranks["predictor"]]
    scikit_posthocs.critical_difference_diagram(
        dict(zip(labels, ranks["mean_rank"], strict=True)),
        p_values.set_axis(labels).set_axis(labels, axis="columns"),
        alpha=results.outline.alpha,
        ax=axes,
        label_fmt_left="{label} ({rank:.2f})  ",
        label_fmt_right="  ({rank:.2f}) {label}",
        color_palette=["#333333"] * len(labels),
        elbow_props={"linewidth": 0.6},
        marker_props={"s": 10},
        # A bar can pass a predictor that is not in its group, so dots mark the members.
        crossbar_props={"color": COLOURS[0], "linewidth": 1.5, "marker": "o", "markersize": 3.5},
    )
    test = f"Wilcoxon-Holm cannot separate the dots on one bar at α = {results.outline.alpha:g}"
    axes.spines["top"].set_visible(True)
    axes.set_title(f"{_TITLES[unit].format(ranks['blocks'].iloc[0])}\n{test}", pad=10)
    return Drawing(figure, numbers)
