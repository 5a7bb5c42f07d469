"""Figure 4 and its like: quality along one parameter, with the others tuned."""

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import Drawing, line_styles, panels, shared_legend
from pdqpp.reporting.results import MEASURE_NAMES, Results


@exhibits.figure("sweep", place=5, each=lambda outline: outline.swept)
def sweep(results: Results, subject: str) -> Drawing:
    """It draws the first measure; the numbers hold them all."""
    numbers = results["sweeps"][results["sweeps"]["parameter"] == subject]
    measure = results.measures[0]
    drawn = numbers[numbers["measure"] == measure]
    predictors = drawn["predictor"].unique()
    size = (max(2.1, 4 / len(results.collections)), 2.2)
    figure, grid = panels(len(predictors), len(results.collections), size, sharey="row")
    for predictor, row in zip(predictors, grid, strict=True):
        for collection, axes in zip(results.collections, row, strict=True):
            own = drawn[(drawn["predictor"] == predictor) & (drawn["collection"] == collection)]
            for retriever, style in zip(results.retrievers, line_styles(), strict=False):
                if len(line := own[own["retriever"] == retriever]):
                    axes.plot(line["at"], line["value"], label=retriever, **style)
                    band = line["at"], line["low"], line["high"]
                    axes.fill_between(*band, color=style["color"], alpha=0.12, linewidth=0)
                    for edge in band[1:]:
                        axes.plot(
                            band[0], edge, color=style["color"], ls=style["linestyle"], lw=0.4
                        )
            if own["value"].isna().all():
                axes.text(0.5, 0.5, "undefined", ha="center", transform=axes.transAxes)
                axes.set_xticks([])
            elif own["at"].max() > 50 * own["at"].min() > 0:
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter("{x:g}")
            elif (own["at"] % 1 == 0).all():
                axes.locator_params(axis="x", integer=True, nbins=5)
            axes.set(title=collection, xlabel="σ" if subject == "sigma" else subject)
        row[0].set_ylabel(f"{MEASURE_NAMES[measure]} of {results.label(predictor)}")
    figure.suptitle(f"Bands: {1 - results.outline.alpha:.0%} intervals for new queries", fontsize=9)
    shared_legend(figure)
    return Drawing(figure, numbers)
