"""The leading predictor's output against the effectiveness that it predicts."""

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import COLOURS, Drawing, panels
from pdqpp.reporting.results import Results


@exhibits.figure("predicted-against-actual", place=6)
def predicted_against_actual(results: Results) -> Drawing:
    leader = results.leaders()[0]
    numbers = results["outcomes"][results["outcomes"]["predictor"] == leader]
    figure, grid = panels(
        len(results.collections), len(results.retrievers), (2.3, 1.9), sharey=True
    )
    for collection, row in zip(results.collections, grid, strict=True):
        for retriever, axes in zip(results.retrievers, row, strict=True):
            own = numbers[
                (numbers["collection"] == collection) & (numbers["retriever"] == retriever)
            ]
            axes.scatter(own["prediction"], own["actual"], 9, COLOURS[0], alpha=0.6, linewidths=0)
            axes.set_title(f"{retriever} on {collection}")
            axes.locator_params(axis="x", nbins=4)
            if not own["prediction"].notna().any():
                cause = (
                    "no run"
                    if (collection, retriever) in results.outline.gaps
                    else "no predictions"
                )
                axes.text(0.5, 0.5, cause, ha="center", transform=axes.transAxes)
                axes.set_xticks([])
        row[0].set_ylabel(results.metric)
    figure.supxlabel(f"{results.label(leader)}, at the setting chosen most often", fontsize=9)
    return Drawing(figure, numbers)
