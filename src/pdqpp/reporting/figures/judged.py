"""Figure 3: how much of each run's top 10 was judged."""

from itertools import cycle

import numpy as np

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import COLOURS, Drawing, panels, shared_legend
from pdqpp.reporting.results import Results


@exhibits.figure("judged", place=4)
def judged(results: Results) -> Drawing:
    means = results["judged"].groupby(["collection", "retriever"], sort=False)["value"].mean()
    bars = len(results.collections) * (len(results.retrievers) + 1)
    figure, [[axes]] = panels(1, 1, (max(3, 0.36 * bars), 2.4))
    width, centres = 0.8 / len(results.retrievers), np.arange(len(results.collections))
    styles = zip(results.retrievers, cycle(COLOURS), cycle(["", "///", "...", "xxx", "\\\\\\"]))
    for at, (retriever, colour, hatch) in enumerate(styles):
        heights = [means.get((collection, retriever), np.nan) for collection in results.collections]
        places = centres - 0.4 + (at + 0.5) * width
        axes.bar(
            places, heights, width, label=retriever, color=colour, hatch=hatch, edgecolor="white"
        )
        for place, height in zip(places, heights, strict=True):
            text, turn = ("no run", 90) if np.isnan(height) else (f"{height:.2f}", 0)
            axes.text(place, np.nan_to_num(height) + 0.02, text, ha="center", size=7, rotation=turn)
    axes.set_xticks(centres, results.collections)
    axes.set(ylabel="judged share of the top 10", ylim=(0, 1.08), xlim=(-0.5, len(centres) - 0.5))
    shared_legend(figure)
    return Drawing(figure, means.rename("judged_at_10").reset_index())
