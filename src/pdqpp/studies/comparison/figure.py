"""Each retriever's accuracy against the language of the collections."""

from itertools import cycle

from pdqpp.reporting import exhibits
from pdqpp.reporting.drawing import Drawing, line_styles, panels, shared_legend
from pdqpp.reporting.section import Findings
from pdqpp.studies.comparison.plan import Setup

FEATURE_LABELS = {
    "length": "Length",
    "mlu": "MLU",
    "flesch": "Flesch",
    "ttr": "TTR",
    "ttr-200": "TTR-200",
}
_DRAWN = [feature for feature in FEATURE_LABELS if feature != "ttr"]  # TTR mostly shows size


@exhibits.figure("comparison-profile")
def accuracy_against_profile(findings: Findings[Setup]) -> Drawing:
    rows = findings.data["comparison"]
    runs, profiles = rows[rows["subject"] == "run"], rows[rows["subject"] != "run"]
    top = runs.loc[runs["measure"] == "top-1", ["collection", "retriever", "value", "low", "high"]]
    features = profiles.loc[profiles["measure"].isin(_DRAWN), ["collection", "subject", "measure"]]
    numbers = features.assign(at=profiles["value"]).merge(top, on="collection").dropna(subset="at")
    marks = dict(zip(top["collection"].unique(), cycle("os^Dv*PX<>")))
    figure, grid = panels(2, len(_DRAWN), (2.1, 2.1), sharey=True)
    for subject, row in zip(("queries", "passages"), grid, strict=True):
        for feature, axes in zip(_DRAWN, row, strict=True):
            own = numbers[(numbers["subject"] == subject) & (numbers["measure"] == feature)]
            for retriever, style in zip(top["retriever"].unique(), line_styles(), strict=False):
                line = own[own["retriever"] == retriever].sort_values("at")
                colour, dashes = style["color"], style["linestyle"]
                axes.plot(line["at"], line["value"], c=colour, ls=dashes, lw=0.9, label=retriever)
                axes.vlines(line["at"], line["low"], line["high"], colour, lw=0.6)
                for point in line.to_dict("records"):
                    axes.plot(
                        point["at"], point["value"], marks[point["collection"]], c=colour, ms=4
                    )
            axes.set_xlabel(f"{FEATURE_LABELS[feature]} of {subject}")
            axes.margins(x=0.15)
        row[0].set_ylabel("Top-1 accuracy")
    for collection, mark in marks.items():
        grid[-1, -1].plot([], [], mark, color="#555555", markersize=4, label=collection)
    shared_legend(figure)
    return Drawing(figure, numbers)
