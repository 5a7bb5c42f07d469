"""Each definition's value and interval, against the range that δ allows."""

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import COLOURS, Drawing, panels
from pdqpp.reporting.section import Findings
from pdqpp.studies.robustness.plan import Setup

DEFINITION_LABELS = {
    "variance": "Variance",
    "shift": "Out of distribution",
    "added": "Added documents",
}


@exhibits.figure("robustness-definitions")
def against_delta(findings: Findings[Setup]) -> Drawing:
    verdicts = findings.data["robustness"].query("predictor == ''")
    metric, alpha = findings.setup.metric, findings.setup.alpha
    names = verdicts["retriever"] + " on " + verdicts["collection"]
    place = {name: at for at, name in enumerate(names.unique())}
    definitions = [name for name in DEFINITION_LABELS if (verdicts["definition"] == name).any()]
    figure, (row,) = panels(1, len(definitions), (2.9, 0.9 + 0.25 * len(place)), sharey=True)
    for definition, axes in zip(definitions, row, strict=True):
        own = verdicts[verdicts["definition"] == definition]
        y, delta, signed = (
            names[own.index].map(place),
            own["delta"].iloc[0],
            definition != "variance",
        )
        axes.axvspan(-delta * signed, delta, color=COLOURS[2], alpha=0.15, linewidth=0)
        axes.hlines(y, own["low"], own["high"], COLOURS[0])
        axes.plot(own["value"], y, "o", color=COLOURS[0], markersize=4)
        subject = "Change in" if signed else "Variance of"
        axes.set(title=DEFINITION_LABELS[definition], xlabel=f"{subject} {metric}")
        axes.locator_params(axis="x", nbins=5)
    row[0].set_yticks(list(place.values()), list(place))
    row[0].set_ylim(len(place) - 0.5, -0.5)
    figure.suptitle(f"Shaded: within δ. Lines: {1 - alpha:.0%} intervals", fontsize=9)
    return Drawing(figure, verdicts)
